#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "support.h"
#include "time/column.h"

#define BATCH 256
#define CELL_SIZE (64 + CM_PADDING)

/* In strftime's words, with ~ for a random digit, ^ for a random sign and ? for a fraction that comes and
 * goes. */
typedef struct {
    const char *cell, *clock, *format;
    cm_day_order order;
} spelling;

static const spelling fast[] = {
    {.cell = "%F %T"},
    {.cell = "%FT%TZ"},
    {.cell = "%FT%T?Z"},
    {.cell = "%Y/%m/%d %R"},
    {.cell = "%F"},
    {.cell = "%FT%T.~~~~~~^0~:30"},
    {.cell = "%F %T?^0~"},
    {.cell = "%F %T,~~~~~~~~~"},
    {.cell = " %F %T CET "},
    {.cell = "%F %T ^1~~0", .format = "%F %T %z", .order = CM_DAY_ORDER_UNKNOWN},
    {.cell = "%d/%m/%Y %T", .order = CM_DAY_FIRST},
    {.cell = "%d/%m/%Y %T"},
    {.cell = "%-m/%-d/%Y %-I:%M:%S %p", .order = CM_MONTH_FIRST},
    {.cell = "%-d.%-m.%y %-H:%M"},
    {.cell = "%d-%^b-%y %I.%M.%S.~~~~~~ %p"},
    {.cell = "%b %-d, %Y"},
    {.cell = "%Y%m%d%H%M%S"},
    {.cell = "%Y%m%d%H%M%S~~~"},
    {.cell = "1~~~~~~~~~?"},
    {.cell = "1~~~~~~~~~~~~"},
    {.cell = "1~~~~~~~~~~~~~~~", .format = "unix-us"},
    {.cell = "1~~~~~~~~~~~", .format = "unix"},
    {.cell = "%y%m%d-%H%M", .format = "%y%m%d-%H%M"},
    {.cell = "%Y%m%d", .clock = "%H%M%S"},
    {.cell = "%Y%m%d", .clock = "%-H%M%S"},
    {.cell = "%d.%m.%Y", .clock = "%T?", .order = CM_DAY_FIRST},
    {.cell = "%d %b %Y", .clock = "%-I:%M %P"},
    {.cell = "%F", .clock = "%T^0~:00"},
    {.cell = "%F", .clock = ""},
    {.cell = "%y%m%d", .clock = "%H%M", .format = "%y%m%d %H%M"},
};

static const spelling slow[] = {
    {.cell = "%a, %d %b %Y %T GMT"},
    {.cell = "%B %-d, %Y"},
    {.cell = "%F %T^00:5~:2~"},
    {.cell = "%F %T.~~~~~~~ ^0~:00"},
    {.cell = "%m/%d/%Y"},
    {.cell = "~~~~-~~-~~"},
    {.cell = "%G-W%V-%u"},
    {.cell = "%F %T EST"},
    {.cell = "~~~~~~~~~~~~", .format = "unix"},
    {.cell = "%F 00:00", .clock = "%T"},
    {.cell = ""},
};

static cm_text spell(const char *pattern, const struct tm *when, uint64_t *seed, char out[CELL_SIZE])
{
    char plain[64];
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    size_t plain_length = strftime(plain, sizeof plain, pattern, when), length = 0;
    for (size_t i = 0; i < CELL_SIZE; i++)
        out[i] = "0123456789,:"[random_below(seed, 12)];
    for (size_t i = 0; i < plain_length; i++) {
        if (plain[i] == '?' && random_below(seed, 2))
            length += (size_t)sprintf(out + length, ".%zu", random_below(seed, 2000));
        else if (plain[i] == '~')
            out[length++] = (char)('0' + random_below(seed, 6));
        else if (plain[i] == '^')
            out[length++] = "+-"[random_below(seed, 2)];
        else if (plain[i] != '?')
            out[length++] = plain[i];
    }
    return (cm_text){out, length};
}

static void mutate(char *bytes, cm_text *cell, uint64_t *seed)
{
    static const char likely[] = "00112233456789-+,/:. TZaPmJn";
    size_t kind = random_below(seed, 8), place = random_below(seed, cell->length + 1);
    if (kind == 0)
        cell->length = random_below(seed, cell->length + 3);
    else
        bytes[place] =
            (char)(kind == 1 ? (char)random_next(seed) : likely[random_below(seed, sizeof likely)]);
}

static void check_batch(cm_time_column *column, const cm_time_rules *rules, const cm_text *cells,
                        const cm_text *clocks)
{
    cm_time times[BATCH];
    uint8_t verdicts[BATCH];
    bool said_ok = cm_time_column_parse(column, cells, clocks, BATCH, times, verdicts), all_ok = true;
    for (size_t i = 0; i < BATCH; i++) {
        cm_time time = 0;
        cm_time_verdict verdict = clocks ? cm_time_parse_split(rules, cells[i], clocks[i], &time)
                                         : cm_time_parse(rules, cells[i], &time);
        if (verdict != verdicts[i] || (verdict < CM_TIME_OTHER_ORDER && time != times[i]))
            fail_msg("the fast path differs on %s", cm_show(cells[i]).text);
        all_ok &= verdict == CM_TIME_OK;
    }
    assert_int_equal(said_ok, all_ok);
}

/* Returns how many values needed the general parser. One value in `rarity` is damaged, or none for 0. */
static size_t check_column(const spelling *how, const cm_zone *zone, cm_kernel kernel, size_t rarity)
{
    static char bytes[2][BATCH][CELL_SIZE];
    cm_text cells[2][BATCH];
    cm_error err = {0};
    cm_time_rules rules = {.format = how->format, .zone = zone, .day_order = how->order};
    cm_time_column *column = cm_time_column_new(&rules, kernel, &err);
    uint64_t seed = 1 + rarity;
    for (int round = 0; round < 16; round++) {
        for (size_t i = 0; i < BATCH; i++) {
            struct tm when;
            gmtime_r(&(time_t){(time_t)random_below(&seed, 3000000000)}, &when);
            cells[0][i] = spell(how->cell, &when, &seed, bytes[0][i]);
            if (how->clock)
                cells[1][i] = spell(how->clock, &when, &seed, bytes[1][i]);
            size_t side = how->clock ? random_below(&seed, 2) : 0;
            if (rarity && random_below(&seed, rarity) == 0)
                mutate(bytes[side][i], &cells[side][i], &seed);
        }
        check_batch(column, &rules, cells[0], how->clock ? cells[1] : NULL);
    }
    size_t general_count = cm_time_column_general_count(column);
    cm_time_column_free(column);
    return general_count;
}

TEST(usual_layouts_stay_on_the_fast_path)
{
    for (cm_kernel kernel = 0; kernel <= CM_MIN(cm_kernel_best(), CM_KERNEL_AVX2); kernel++)
        for (size_t i = 0; i < CM_COUNT_OF(fast); i++)
            if (check_column(&fast[i], NULL, kernel, 0) > 16)
                fail_msg("%s is slow", fast[i].cell);
}

TEST(every_kernel_agrees_with_the_general_parser)
{
    cm_error err = {0};
    cm_zone *zone = cm_zone_load("America/New_York", &err);
    assert_non_null(zone);
    for (cm_kernel kernel = 0; kernel <= CM_MIN(cm_kernel_best(), CM_KERNEL_AVX2); kernel++)
        for (size_t i = 0; i < CM_COUNT_OF(fast) + CM_COUNT_OF(slow); i++) {
            const spelling *how = i < CM_COUNT_OF(fast) ? &fast[i] : &slow[i - CM_COUNT_OF(fast)];
            check_column(how, NULL, kernel, 1);
            check_column(how, zone, kernel, 3);
            check_column(how, NULL, kernel, 30);
        }
    cm_zone_free(zone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(usual_layouts_stay_on_the_fast_path),
        cmocka_unit_test(every_kernel_agrees_with_the_general_parser),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
