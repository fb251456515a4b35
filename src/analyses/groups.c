#include "analyses/groups.h"

#include <stdlib.h>

#include "exchange/collect.h"

/* Some cases of a group. Those of one bin until they are merged. */
typedef struct __attribute__((packed)) cm_group_part {
    cm_sum total;
    uint64_t cases, events;
    int64_t min, max;
} part;

#define BYTES_PER_PART (2 * sizeof(part))
#define MOST_COMBINED_BYTES (8 * CM_MIB)

cm_group_tally cm_group_tally_new(cm_workspace space)
{
    return (cm_group_tally){.sort = cm_sort_new(space)};
}

void cm_group_tally_free(cm_group_tally *tally)
{
    cm_dictionary_free(&tally->index);
    free(tally->parts);
    cm_buffer_free(&tally->key);
    cm_sort_free(&tally->sort);
    *tally = (cm_group_tally){0};
}

static part merged(part a, part b)
{
    return (part){a.total + b.total, a.cases + b.cases, a.events + b.events, CM_MIN(a.min, b.min),
                  CM_MAX(a.max, b.max)};
}

static bool flush(cm_group_tally *tally, cm_error *err)
{
    for (size_t id = 0; id < tally->index.count && cm_ok(err); id++) {
        cm_text key = cm_dictionary_text(&tally->index, id);
        cm_text value = {key.bytes + sizeof(uint16_t), key.length - sizeof(uint16_t)};
        cm_sort_add(&tally->sort, (cm_pair){value, {(const char *)&tally->parts[id], sizeof(part)}}, err);
    }
    cm_dictionary_clear(&tally->index);
    return cm_ok(err);
}

bool cm_group_tally_add(cm_group_tally *tally, cm_text value, uint64_t events, int64_t duration,
                        cm_error *err)
{
    const uint16_t bin = cm_sketch_bin(duration);
    const size_t known = tally->index.count;
    tally->key.length = 0;
    if (!cm_buffer_append(&tally->key, &bin, sizeof bin, err) ||
        !cm_buffer_append(&tally->key, value.bytes, value.length, err) ||
        !CM_RESERVE(tally->parts, tally->capacity, known + 1, err))
        return false;
    uint32_t id = cm_dictionary_add(&tally->index, cm_buffer_text(&tally->key), err);
    if (id == CM_NO_ID)
        return false;
    part own = {(uint64_t)duration, 1, events, duration, duration};
    tally->parts[id] = id < known ? merged(tally->parts[id], own) : own;
    size_t held = tally->index.bytes.length + tally->index.count * BYTES_PER_PART;
    return held < CM_MIN(tally->sort.space.memory / 4, MOST_COMBINED_BYTES) || flush(tally, err);
}

static void close_group(cm_text value, part sum, cm_sketch *sketch, cm_spool *groups, cm_error *err)
{
    cm_group_totals totals = {cm_durations_of(sketch, sum.cases, sum.total, sum.min, sum.max), sum.cases,
                              sum.events};
    cm_pair_spool(groups, (cm_pair){value, {(const char *)&totals, sizeof totals}}, err);
    cm_sketch_clear(sketch);
}

static void merge_range(cm_group_tally *tally, cm_spool *groups, cm_error *err)
{
    cm_sketch sketch = {0};
    cm_buffer *value = &tally->key;
    part sum = {0};
    for (cm_pair pair; cm_ok(err) && cm_sort_next(&tally->sort, &pair, err);) {
        part next;
        memcpy(&next, pair.value.bytes, sizeof next);
        if (sum.cases && cm_text_equal(pair.key, cm_buffer_text(value))) {
            sum = merged(sum, next);
        } else {
            if (sum.cases)
                close_group(cm_buffer_text(value), sum, &sketch, groups, err);
            value->length = 0;
            cm_buffer_append(value, pair.key.bytes, pair.key.length, err);
            sum = next;
        }
        cm_sketch_add(&sketch, cm_sketch_bin(next.min), next.cases);
    }
    if (sum.cases)
        close_group(cm_buffer_text(value), sum, &sketch, groups, err);
}

bool cm_group_tally_finish(cm_group_tally *tally, cm_spool *groups, cm_error *err)
{
    cm_workspace space = tally->sort.space;
    *groups = cm_spool_new(space.scratch, space.memory / 4);
    flush(tally, err);
    if (cm_sort_finish(&tally->sort, err))
        merge_range(tally, groups, err);
    cm_group_tally_free(tally);
    return cm_collect(space.team, groups, err);
}
