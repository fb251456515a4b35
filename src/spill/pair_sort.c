/* An in-place radix sort, most significant byte first. Each entry carries seven bytes of its key, so that the
 * pairs themselves are touched once for every seven bytes that their keys share. */
#include "spill/pair_sort.h"

#include <stdlib.h>

enum { DIGIT_BYTES = 7, FEW = 32, MAX_LEVELS = 48 };

typedef struct {
    const char *pairs;
    size_t depth;    /* key bytes that all entries share */
    unsigned levels; /* of recursion so far */
} context;

static cm_text key_rest(const context *sort, const cm_pair_entry *entry)
{
    cm_text key = cm_pair_at(sort->pairs + entry->offset).key;
    return (cm_text){key.bytes + sort->depth, key.length - sort->depth};
}

/* Seven bytes, then how many are left, up to eight: so a key that ends sorts before one that goes on. */
static void load_digits(const context *sort, cm_pair_entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        cm_text rest = key_rest(sort, &entries[i]);
        uint64_t mask = ~(UINT64_MAX >> 8 * CM_MIN(rest.length, DIGIT_BYTES));
        entries[i].digits = (cm_load_key64(rest.bytes) & mask) | CM_MIN(rest.length, DIGIT_BYTES + 1);
    }
}

static int by_key(const void *first, const void *second, void *sort)
{
    const cm_pair_entry *a = first, *b = second;
    if (a->digits != b->digits)
        return a->digits < b->digits ? -1 : 1;
    return cm_text_compare(key_rest(sort, a), key_rest(sort, b));
}

static void insertion_sort(context *sort, cm_pair_entry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        cm_pair_entry entry = entries[i];
        size_t at = i;
        for (; at > 0 && by_key(&entry, &entries[at - 1], sort) < 0; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static uint64_t differing_bits(const cm_pair_entry *entries, size_t count)
{
    uint64_t bits = 0;
    for (size_t i = 1; i < count; i++)
        bits |= entries[i].digits ^ entries[0].digits;
    return bits;
}

/* Groups the entries by the eight bits from `shift` up, and tells where each group ends. */
static void distribute(cm_pair_entry *entries, size_t count, unsigned shift, size_t ends[256])
{
    size_t next[256];
    memset(ends, 0, sizeof next);
    for (size_t i = 0; i < count; i++)
        ends[entries[i].digits >> shift & 255]++;
    for (size_t group = 0, total = 0; group < 256; group++) {
        next[group] = total;
        ends[group] = total += ends[group];
    }
    /* Each sweep sends every entry that it meets home. The swaps are independent, so their misses overlap. */
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t group = 0; group < 256; group++) {
            for (size_t i = next[group]; i < ends[group]; i++, moved = true) {
                cm_pair_entry entry = entries[i], *home = &entries[next[entry.digits >> shift & 255]++];
                entries[i] = *home;
                *home = entry;
            }
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_LEVELS deep */
static void sort_loaded(context sort, cm_pair_entry *entries, size_t count)
{
    if (count <= FEW) {
        insertion_sort(&sort, entries, count);
        return;
    }
    if (++sort.levels > MAX_LEVELS) {
        qsort_r(entries, count, sizeof *entries, by_key, &sort);
        return;
    }
    uint64_t bits;
    while ((bits = differing_bits(entries, count)) == 0) {
        if ((entries[0].digits & 255) <= DIGIT_BYTES)
            return;
        sort.depth += DIGIT_BYTES;
        load_digits(&sort, entries, count);
    }
    size_t ends[256];
    distribute(entries, count, (unsigned)CM_MAX(56 - __builtin_clzll(bits), 0), ends);
    for (size_t group = 0, begin = 0; group < 256; begin = ends[group++])
        if (ends[group] - begin > 1)
            sort_loaded(sort, entries + begin, ends[group] - begin);
}

void cm_pair_sort(const char *pairs, cm_pair_entry *entries, size_t count)
{
    context sort = {.pairs = pairs};
    load_digits(&sort, entries, count);
    sort_loaded(sort, entries, count);
}
