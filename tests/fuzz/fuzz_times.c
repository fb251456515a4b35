/* The first byte chooses the rules. Then come lines: a format if the rules have one, and values, which a tab
 * parts into date and clock. Every kernel must agree with the general parser, and each time must read back.
 */
#include "fuzz.h"
#include "time/column.h"
#include "time/format.h"

#define MAX_VALUES 16

static cm_text take_until(cm_text *rest, char end)
{
    const char *found = memchr(rest->bytes, end, rest->length);
    cm_text part = {rest->bytes, found ? (size_t)(found - rest->bytes) : rest->length};
    size_t taken = part.length + (found != NULL);
    *rest = (cm_text){rest->bytes + taken, rest->length - taken};
    return part;
}

static void check_round_trip(cm_time time)
{
    char written[CM_ISO_TIME_SIZE];
    cm_text text = {written, cm_time_format(time, written)};
    cm_time back;
    require(cm_time_parse(&(cm_time_rules){0}, text, &back) == CM_TIME_OK && back == time);
}

static void check_column(const cm_time_rules *rules, cm_kernel kernel, cm_text lines, bool is_split)
{
    cm_text cells[MAX_VALUES], clocks[MAX_VALUES];
    cm_time times[MAX_VALUES], time;
    uint8_t verdicts[MAX_VALUES];
    size_t count = 0;
    for (; lines.length > 0 && count < MAX_VALUES; count++) {
        clocks[count] = take_until(&lines, '\n');
        cells[count] = is_split ? take_until(&clocks[count], '\t') : clocks[count];
    }
    cm_time_column *column = cm_time_column_new(rules, kernel, &(cm_error){0});
    cm_time_column_parse(column, cells, is_split ? clocks : NULL, count, times, verdicts);
    cm_time_column_free(column);
    for (size_t i = 0; i < count; i++) {
        require(verdicts[i] == (is_split ? cm_time_parse_split(rules, cells[i], clocks[i], &time)
                                         : cm_time_parse(rules, cells[i], &time)));
        if (verdicts[i] < CM_TIME_OTHER_ORDER) {
            require(time == times[i]);
            check_round_trip(time);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static cm_zone *zone;
    if (!zone)
        zone = cm_zone_load("America/Chicago", &(cm_error){0});
    if (size == 0)
        return 0;
    char *padded = calloc(size + CM_PADDING, 1);
    require(padded != NULL);
    cm_text lines = {memcpy(padded, data + 1, size - 1), size - 1};
    cm_time_rules rules = {.zone = data[0] & 4 ? zone : NULL, .day_order = data[0] % 4 % 3};
    if (data[0] & 8) {
        padded[take_until(&lines, '\n').length] = '\0';
        rules.format = padded;
    }
    if (!rules.format || cm_time_format_check(rules.format, &(cm_error){0})) {
        require(cm_time_advice(&rules, (cm_text){(const char *)data + 1, size - 1}) != NULL);
        check_column(&rules, CM_KERNEL_PORTABLE, lines, data[0] & 16);
        check_column(&rules, cm_kernel_best(), lines, data[0] & 16);
    }
    free(padded);
    return 0;
}
