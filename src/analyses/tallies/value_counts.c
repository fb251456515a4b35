#include "analyses/tallies/value_counts.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "options/bands.h"

#define MANY_NUMBERS 50 /* fewer are taken for codes, such as those of branches */
#define STRAY_TEXTS 10  /* a column of numbers may have so many others, such as "n/a" */
#define BANDS 5
#define LEEWAY 25 /* a limit may move by this part of the cases, to be a rounder number */

/* A rounded number's key is a byte that no UTF-8 text has, and then its rank. */
#define NUMBER_MARK '\xff'
#define NUMBER_KEY_SIZE (1 + sizeof(cm_sum))

void cm_value_counts_free(cm_value_counts *counts)
{
    cm_dictionary_free(&counts->keys);
    free(counts->sums);
    free(counts->ids);
    *counts = (cm_value_counts){0};
}

size_t cm_value_counts_size(const cm_value_counts *counts)
{
    return cm_dictionary_size(&counts->keys) + counts->capacity * sizeof *counts->sums +
           counts->id_capacity * sizeof *counts->ids;
}

/* 007 is a code, and nobody knows what 1,250 is. */
static bool read_number(cm_text key, cm_sum *rank)
{
    if (key.bytes[0] == NUMBER_MARK && key.length == NUMBER_KEY_SIZE) {
        memcpy(rank, key.bytes + 1, sizeof *rank);
        return true;
    }
    const bool is_code = key.length > 1 && key.bytes[0] == '0' && isdigit((unsigned char)key.bytes[1]);
    return !is_code && cm_decimal_rank(key, rank) && !cm_decimal_is_ambiguous(key);
}

static uint32_t add_key(cm_value_counts *counts, cm_text key, cm_case_sums sums, cm_error *err)
{
    const size_t known = counts->keys.count;
    const uint32_t id = CM_RESERVE(counts->sums, counts->capacity, known + 1, err)
                            ? cm_dictionary_add(&counts->keys, key, err)
                            : CM_NO_ID;
    cm_sum rank;
    if (id == known) {
        counts->sums[id] = sums;
        counts->text_count += !read_number(key, &rank);
    } else if (id != CM_NO_ID) {
        cm_case_sums_add(&counts->sums[id], sums);
    }
    return id;
}

static uint32_t add_rounded(cm_value_counts *counts, cm_text value, cm_case_sums sums, cm_error *err)
{
    char key[NUMBER_KEY_SIZE] = {NUMBER_MARK};
    cm_sum rank;
    if (!counts->coarseness || !read_number(value, &rank))
        return add_key(counts, value, sums, err);
    rank = cm_decimal_floor(rank, CM_DECIMAL_DIGITS + 1 - (int)counts->coarseness);
    memcpy(key + 1, &rank, sizeof rank);
    return add_key(counts, (cm_text){key, sizeof key}, sums, err);
}

static void rebuild(cm_value_counts *counts, int64_t coarseness, cm_error *err)
{
    cm_value_counts old = *counts;
    *counts = (cm_value_counts){.coarseness = coarseness};
    for (size_t id = 0; coarseness != CM_GIVEN_UP && id < old.keys.count && cm_ok(err); id++)
        add_rounded(counts, cm_dictionary_text(&old.keys, id), old.sums[id], err);
    cm_value_counts_free(&old);
}

/* Makes it at least that coarse. With one digit there are fewer numbers than fit, so this ends. */
static bool coarsen(cm_value_counts *counts, int64_t coarseness, cm_error *err)
{
    if (coarseness > counts->coarseness)
        rebuild(counts, coarseness, err);
    if (counts->text_count > STRAY_TEXTS && (counts->coarseness || counts->keys.count > CM_MOST_VALUES))
        rebuild(counts, CM_GIVEN_UP, err);
    while (counts->keys.count > CM_MOST_VALUES && cm_ok(err))
        rebuild(counts, counts->coarseness + 1, err);
    return cm_ok(err);
}

static bool remember(cm_value_counts *counts, uint32_t code, uint32_t id, cm_error *err)
{
    const size_t before = counts->id_capacity;
    if (!CM_RESERVE(counts->ids, counts->id_capacity, (size_t)code + 1, err))
        return false;
    counts->id_capacity = CM_MIN(counts->id_capacity, CM_CELL_PLAIN);
    memset(counts->ids + before, 0, (counts->id_capacity - before) * sizeof *counts->ids);
    counts->ids[code] = (uint16_t)(id + 1);
    return true;
}

bool cm_value_counts_add_text(cm_value_counts *counts, uint32_t code, cm_text value, cm_case_sums sums,
                              cm_error *err)
{
    if (counts->coarseness == CM_GIVEN_UP || value.length > CM_LONGEST_VALUE)
        return coarsen(counts, CM_GIVEN_UP, err);
    const uint32_t id = add_rounded(counts, value, sums, err);
    return id != CM_NO_ID && (code >= CM_CELL_PLAIN || remember(counts, code, id, err)) &&
           coarsen(counts, 0, err);
}

typedef struct {
    cm_sum rank;
    cm_case_sums sums;
    cm_sum limit;   /* the roundest one that parts it from the number before */
    int digits;     /* of that, or 0 if there is none */
    uint64_t below; /* cases */
} number;

static int by_rank(const void *a, const void *b)
{
    return CM_COMPARE(((const number *)a)->rank, ((const number *)b)->rank);
}

/* Returns the cases of all. */
static uint64_t find_limits(number *numbers, size_t count)
{
    qsort(numbers, count, sizeof *numbers, by_rank);
    for (number *own = numbers + 1; own < numbers + count; own++) {
        own->below = own[-1].below + own[-1].sums.cases;
        while (own->rank > own[-1].rank && own->limit <= own[-1].rank)
            own->limit = cm_decimal_floor(own->rank, ++own->digits);
    }
    return numbers[count - 1].below + numbers[count - 1].sums.cases;
}

/* The number that best begins a band after `target` cases, or the first if none can. */
static size_t best_cut(const number *numbers, size_t count, uint64_t target, uint64_t leeway)
{
    size_t best = 0;
    uint64_t least_distance = UINT64_MAX;
    int least_digits = INT32_MAX;
    for (size_t i = 1; i < count; i++) {
        const uint64_t distance = CM_MAX(numbers[i].below, target) - CM_MIN(numbers[i].below, target);
        const int digits = distance <= leeway ? numbers[i].digits : INT32_MAX;
        if (numbers[i].digits &&
            (digits < least_digits || (digits == least_digits && distance < least_distance))) {
            best = i;
            least_digits = digits;
            least_distance = distance;
        }
    }
    return best;
}

static void add_band(cm_value_counts *counts, const number *numbers, size_t count, size_t first, size_t end,
                     cm_error *err)
{
    const cm_figure none = {""};
    const bool is_only = first == 0 && end == count;
    const cm_figure from = first     ? cm_decimal_text(numbers[first].limit)
                           : is_only ? cm_decimal_text(numbers[0].rank)
                                     : none,
                    to = end < count ? cm_decimal_text(numbers[end].limit) : none;
    char *name = cm_band_name(cm_text_of(from.text), cm_text_of(to.text), err);
    for (size_t i = first; name && i < end; i++)
        add_key(counts, cm_text_of(name), numbers[i].sums, err);
    free(name);
}

static void add_bands(cm_value_counts *counts, number *numbers, size_t count, cm_error *err)
{
    const uint64_t cases = find_limits(numbers, count);
    for (size_t band = 1, first = 0; band <= BANDS; band++) {
        const size_t end =
            band < BANDS ? best_cut(numbers, count, cases * band / BANDS, cases / LEEWAY) : count;
        if (end > first)
            add_band(counts, numbers, count, first, end, err);
        first = CM_MAX(first, end);
    }
}

bool cm_value_counts_finish(cm_value_counts *counts, cm_error *err)
{
    const size_t number_count = counts->keys.count - counts->text_count;
    if (!number_count || counts->text_count > STRAY_TEXTS ||
        (!counts->coarseness && number_count <= MANY_NUMBERS))
        return true;
    cm_value_counts old = *counts;
    *counts = (cm_value_counts){.is_banded = true};
    number *numbers = cm_allocate(number_count, sizeof *numbers, err), *next = numbers;
    for (size_t id = 0; id < old.keys.count && cm_ok(err); id++) {
        const cm_text key = cm_dictionary_text(&old.keys, id);
        cm_sum rank;
        if (read_number(key, &rank))
            *next++ = (number){.rank = rank, .sums = old.sums[id]};
        else
            add_key(counts, key, old.sums[id], err);
    }
    if (cm_ok(err))
        add_bands(counts, numbers, number_count, err);
    free(numbers);
    cm_value_counts_free(&old);
    return cm_ok(err);
}
