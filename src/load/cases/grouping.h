/* Finds the cases among records that lie in memory. */
#pragma once

#include "log/record.h"

/* Its arrays take at most this many bytes for each byte of records, with the events made from them. */
#define CM_GROUPING_GROWTH 8

/* Where a case id stands among the records. */
typedef struct {
    uint32_t offset, length;
} cm_id_place;

typedef struct {
    cm_id_place id;
    uint32_t first, size; /* its part of the grouping's `offsets` */
} cm_group;

/* Zeroed is empty. It is meant to be used again and again. */
typedef struct {
    uint32_t *offsets; /* of the records: case by case, and within a case in their order of arrival */
    cm_group *groups;
    size_t record_count, group_count;

    struct cm_listed_record *listed;
    struct cm_record_run *runs;
    uint32_t *slots;
    size_t offset_capacity, group_capacity, listed_capacity, run_capacity, slot_capacity;
} cm_grouping;

/* `records` are padded, whole, and less than 4 GiB. */
bool cm_grouping_find(cm_grouping *grouping, cm_text records, cm_error *err);
void cm_grouping_free(cm_grouping *grouping);

static inline cm_text cm_id_at(cm_id_place id, cm_text records)
{
    return (cm_text){records.bytes + id.offset, id.length};
}
