/* Whether a record starts a run, and whether a run starts a case, is a toss-up. So these loops always write
 * the next entry, and count it only if it turns out to be needed. */
#include "load/cases/grouping.h"

#include <stdlib.h>

#include "base/memory.h"

/* A record with an id, and those without one that follow it. */
typedef struct cm_record_run {
    cm_id_place id;
    uint32_t found; /* the hash of its id, and later its group */
} run;

typedef struct cm_listed_record {
    uint32_t offset, group, place; /* the last within its group */
} listed_record;

/* Lists the records, each with its run in place of its group. Returns the number of runs. */
static size_t list_records(cm_grouping *grouping, cm_text records)
{
    listed_record *restrict listed = grouping->listed;
    run *restrict runs = grouping->runs;
    size_t count = 0;
    for (size_t at = 0, size; at < records.length; at += size) {
        cm_record record;
        size = cm_record_read(records.bytes + at, &record);
        runs[count].id =
            (cm_id_place){(uint32_t)(record.id.bytes - records.bytes), (uint32_t)record.id.length};
        runs[count].found = (uint32_t)cm_padded_hash(record.id);
        count += record.id.length > 0;
        listed->offset = (uint32_t)at;
        listed++->group = (uint32_t)count - 1;
    }
    grouping->record_count = (size_t)(listed - grouping->listed);
    return count;
}

/* A slot holds the first run of a case, so that a run which finds an empty one compares equal to itself. */
static void find_first_runs(cm_grouping *grouping, cm_text records, size_t run_count, size_t mask)
{
    uint32_t *restrict slots = grouping->slots;
    run *restrict runs = grouping->runs;
    for (uint32_t i = 0; i < run_count; i++) {
        size_t at = runs[i].found & mask;
        uint32_t first = CM_MIN(slots[at], i);
        while (
            CM_UNLIKELY(!cm_padded_equal(cm_id_at(runs[i].id, records), cm_id_at(runs[first].id, records)))) {
            at = (at + 1) & mask;
            first = CM_MIN(slots[at], i);
        }
        runs[i].found = slots[at] = first;
    }
}

static void number_groups(cm_grouping *grouping, size_t run_count)
{
    run *restrict runs = grouping->runs;
    cm_group *restrict groups = grouping->groups;
    uint32_t count = 0;
    for (uint32_t i = 0; i < run_count; i++) {
        uint32_t first = runs[i].found;
        groups[count] = (cm_group){.id = runs[i].id};
        runs[i].found = count;
        runs[i].found = runs[first].found;
        count += first == i;
    }
    grouping->group_count = count;
}

static void lay_out(cm_grouping *grouping)
{
    listed_record *restrict listed = grouping->listed;
    cm_group *restrict groups = grouping->groups;
    for (size_t i = 0, count = grouping->record_count; i < count; i++) {
        listed[i].group = grouping->runs[listed[i].group].found;
        listed[i].place = groups[listed[i].group].size++;
    }
    uint32_t first = 0, *restrict offsets = grouping->offsets;
    for (size_t i = 0, count = grouping->group_count; i < count; first += groups[i++].size)
        groups[i].first = first;
    for (size_t i = 0, count = grouping->record_count; i < count; i++)
        offsets[groups[listed[i].group].first + listed[i].place] = listed[i].offset;
}

bool cm_grouping_find(cm_grouping *grouping, cm_text records, cm_error *err)
{
    size_t most = records.length / CM_RECORD_LEAST + 1;
    if (!CM_RESERVE(grouping->listed, grouping->listed_capacity, most, err) ||
        !CM_RESERVE(grouping->runs, grouping->run_capacity, most, err))
        return false;
    size_t run_count = list_records(grouping, records),
           slot_count = cm_power_of_two_at_least(2 * run_count + 1);
    if (!CM_RESERVE(grouping->offsets, grouping->offset_capacity, grouping->record_count, err) ||
        !CM_RESERVE(grouping->groups, grouping->group_capacity, run_count + 1, err) ||
        !CM_RESERVE(grouping->slots, grouping->slot_capacity, slot_count, err))
        return false;
    memset(grouping->slots, 0xff, slot_count * sizeof *grouping->slots);
    find_first_runs(grouping, records, run_count, slot_count - 1);
    number_groups(grouping, run_count);
    lay_out(grouping);
    return true;
}

void cm_grouping_free(cm_grouping *grouping)
{
    free(grouping->offsets);
    free(grouping->listed);
    free(grouping->groups);
    free(grouping->runs);
    free(grouping->slots);
    *grouping = (cm_grouping){0};
}
