/* Finds the cases among records that lie in memory. The records stay where they are: a case is a run of
 * offsets. */
#pragma once

#include "log/block.h"
#include "log/record.h"

/* Its arrays, and the block that is made from them, take about this many bytes for each byte of records. */
#define CM_GROUPING_GROWTH 8

/* In place of an offset, until cm_grouping_compact. */
#define CM_DROPPED UINT32_MAX

/* Zeroed is empty. It is meant to be used again and again. */
typedef struct {
    cm_buffer records; /* whole ones, less than 256 MiB. What is made from them may be appended */
    size_t count, case_count;
    uint32_t *offsets, *cases; /* by row, as in a block */
    uint32_t *firsts;          /* by case, likewise */
    cm_span *ids;

    struct cm_listed_record *listed, *spare;
    struct cm_record_run *runs;
    uint32_t *slots;
    size_t capacity, slot_capacity;
} cm_grouping;

/* Lists the records case by case. Those that start at the same time stay in their order of arrival. */
bool cm_grouping_find(cm_grouping *grouping, const cm_record_layout *layout, cm_error *err);
void cm_grouping_free(cm_grouping *grouping);

/* Gives the arrays room for so many rows and cases, for a caller that fills them itself. They lose their
 * content. */
bool cm_grouping_reserve(cm_grouping *grouping, size_t count, cm_error *err);

/* Takes out the dropped rows, and the cases that are left without any. */
void cm_grouping_compact(cm_grouping *grouping);

/* The cases that there would be if each XES trace were one. The rows must be in order. */
size_t cm_grouping_count_traces(const cm_grouping *grouping, const cm_record_layout *layout);

/* Makes that so. A later trace of the same name gets its label after that name. */
bool cm_grouping_part_namesakes(cm_grouping *grouping, const cm_record_layout *layout, cm_error *err);

/* Appends that label to an id which lies in the records, and points the id to the result. */
bool cm_grouping_label(cm_grouping *grouping, cm_span *id, cm_position trace, cm_error *err);

static inline char *cm_grouping_row(const cm_grouping *grouping, size_t row)
{
    return grouping->records.bytes + grouping->offsets[row];
}
