#include "cases/grouping.h"

#include <stdlib.h>

#include "base/memory.h"

/* Lists the records, each with the hash of its id in place of its group. Returns how many have an id. */
static size_t list_records(cm_grouping *grouping, cm_text records)
{
    cm_grouped_record *listed = grouping->records;
    size_t with_id = 0;
    for (size_t at = 0; at < records.length;) {
        cm_record record;
        size_t size = cm_record_read(records.bytes + at, &record);
        *listed++ = (cm_grouped_record){(uint32_t)at, (uint32_t)cm_padded_hash(record.id)};
        with_id += record.id.length > 0;
        at += size;
    }
    grouping->record_count = (size_t)(listed - grouping->records);
    return with_id;
}

/* A slot holds a group's index plus one. */
static void assign_groups(cm_grouping *grouping, cm_text records, size_t mask)
{
    uint32_t *restrict slots = grouping->slots, count = 0, current = 0;
    cm_group *restrict groups = grouping->groups;
    cm_grouped_record *restrict listed = grouping->records;
    for (const cm_grouped_record *end = listed + grouping->record_count; listed < end; listed++) {
        cm_record record;
        cm_record_read(records.bytes + listed->offset, &record);
        for (size_t at = listed->group & mask; record.id.length; at = (at + 1) & mask) {
            if (!slots[at]) {
                groups[current = count++] =
                    (cm_group){(uint32_t)(record.id.bytes - records.bytes), (uint32_t)record.id.length, 0, 0};
                slots[at] = count;
                break;
            }
            current = slots[at] - 1;
            if (CM_LIKELY(cm_padded_equal(record.id, cm_group_id(&groups[current], records))))
                break;
        }
        listed->group = current;
        groups[current].size++;
    }
    grouping->group_count = count;
}

bool cm_grouping_find(cm_grouping *grouping, cm_text records, cm_error *err)
{
    if (!CM_RESERVE(grouping->records, grouping->record_capacity, records.length / CM_RECORD_LEAST + 1, err))
        return false;
    size_t ids = list_records(grouping, records), slot_count = cm_power_of_two_at_least(2 * ids + 1);
    if (!CM_RESERVE(grouping->groups, grouping->group_capacity, ids + 1, err) ||
        !CM_RESERVE(grouping->slots, grouping->slot_capacity, slot_count, err))
        return false;
    memset(grouping->slots, 0, slot_count * sizeof *grouping->slots);
    assign_groups(grouping, records, slot_count - 1);
    uint32_t place = 0;
    for (size_t i = 0; i < grouping->group_count; place += grouping->groups[i++].size)
        grouping->groups[i].next = place;
    return true;
}

void cm_grouping_free(cm_grouping *grouping)
{
    free(grouping->records);
    free(grouping->groups);
    free(grouping->slots);
    *grouping = (cm_grouping){0};
}
