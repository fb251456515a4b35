#include "spill/sorter.h"

#include <stdlib.h>

#include "spill/merge.h"
#include "spill/pair_sort.h"

#define RUN_BUFFER (128 * CM_KIB)
#define USUAL_PAIR 64 /* bytes, which mostly lie across two cache lines */

typedef struct {
    cm_spool pairs;
    uint64_t *ends;
    size_t count, capacity;
} runs;

struct cm_sorter {
    cm_scratch *scratch;
    size_t memory;
    cm_buffer pairs;
    cm_pair_entry *entries;
    size_t count, capacity, taken;
    runs runs;
    cm_merge *merge;
    bool sorted;
};

cm_sorter *cm_sorter_new(cm_scratch *scratch, size_t memory, cm_error *err)
{
    cm_sorter *sorter = cm_allocate(1, sizeof *sorter, err);
    if (sorter)
        *sorter = (cm_sorter){
            .scratch = scratch, .memory = memory, .runs = {.pairs = cm_spool_new(scratch, RUN_BUFFER)}};
    return sorter;
}

static void free_runs(runs *old)
{
    cm_spool_free(&old->pairs);
    free(old->ends);
}

static void free_pairs(cm_sorter *sorter)
{
    cm_buffer_free(&sorter->pairs);
    free(sorter->entries);
    sorter->entries = NULL;
}

void cm_sorter_free(cm_sorter *sorter)
{
    if (!sorter)
        return;
    cm_merge_free(sorter->merge);
    free_runs(&sorter->runs);
    free_pairs(sorter);
    free(sorter);
}

static bool end_run(runs *all, cm_error *err)
{
    if (!CM_RESERVE(all->ends, all->capacity, all->count + 1, err))
        return false;
    all->ends[all->count++] = cm_spool_size(&all->pairs);
    return true;
}

/* Sorted pairs lie all over the memory, so the ones that come soon are fetched ahead. */
static const char *sorted_pair(const cm_sorter *sorter, size_t place)
{
    const char *soon = sorter->pairs.bytes + sorter->entries[CM_MIN(place + 12, sorter->count - 1)].offset;
    cm_prefetch_at(soon, 0);
    cm_prefetch_at(soon, USUAL_PAIR);
    return sorter->pairs.bytes + sorter->entries[place].offset;
}

static bool write_run(cm_sorter *sorter, cm_error *err)
{
    cm_pair_sort(sorter->pairs.bytes, sorter->entries, sorter->count);
    for (size_t place = 0; place < sorter->count; place++) {
        const char *pair = sorted_pair(sorter, place);
        if (!cm_spool_append(&sorter->runs.pairs, pair, cm_pair_size(cm_pair_at(pair)), err))
            return false;
    }
    sorter->count = sorter->pairs.length = 0;
    return end_run(&sorter->runs, err);
}

bool cm_sorter_add(cm_sorter *sorter, cm_pair pair, cm_error *err)
{
    size_t held = sorter->pairs.length + sorter->count * sizeof *sorter->entries;
    if (held + cm_pair_size(pair) > sorter->memory && sorter->count && !write_run(sorter, err))
        return false;
    size_t offset = sorter->pairs.length;
    if (!CM_RESERVE(sorter->entries, sorter->capacity, sorter->count + 1, err) ||
        !cm_pair_append(&sorter->pairs, pair, err))
        return false;
    sorter->entries[sorter->count++].offset = offset;
    return true;
}

static bool merge_into(const runs *from, size_t first, size_t count, runs *to, cm_error *err)
{
    cm_merge *merge =
        cm_merge_new(&from->pairs, first ? from->ends[first - 1] : 0, from->ends + first, count, err);
    cm_pair pair;
    while (merge && cm_merge_next(merge, &pair, err) && cm_pair_spool(&to->pairs, pair, err)) {
    }
    cm_merge_free(merge);
    return cm_ok(err) && end_run(to, err);
}

/* Merges runs into longer ones until the memory has a buffer for each. */
static bool shorten_run_list(cm_sorter *sorter, cm_error *err)
{
    size_t at_once = CM_MAX(sorter->memory / RUN_BUFFER, 4);
    while (sorter->runs.count > at_once && cm_ok(err)) {
        runs longer = {.pairs = cm_spool_new(sorter->scratch, RUN_BUFFER)};
        for (size_t first = 0; first < sorter->runs.count && cm_ok(err); first += at_once)
            merge_into(&sorter->runs, first, CM_MIN(at_once, sorter->runs.count - first), &longer, err);
        free_runs(&sorter->runs);
        sorter->runs = longer;
    }
    return cm_ok(err);
}

static bool sort(cm_sorter *sorter, cm_error *err)
{
    sorter->sorted = true;
    if (sorter->runs.count == 0) {
        cm_pair_sort(sorter->pairs.bytes, sorter->entries, sorter->count);
        return true;
    }
    if (!write_run(sorter, err))
        return false;
    free_pairs(sorter);
    if (!shorten_run_list(sorter, err))
        return false;
    sorter->merge = cm_merge_new(&sorter->runs.pairs, 0, sorter->runs.ends, sorter->runs.count, err);
    return sorter->merge != NULL;
}

bool cm_sorter_next(cm_sorter *sorter, cm_pair *pair, cm_error *err)
{
    if (!sorter->sorted && !sort(sorter, err))
        return false;
    if (sorter->merge)
        return cm_merge_next(sorter->merge, pair, err);
    if (sorter->taken == sorter->count)
        return false;
    *pair = cm_pair_at(sorted_pair(sorter, sorter->taken++));
    return true;
}
