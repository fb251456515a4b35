/* A log on its way to another format: its events in one order across the ranks, and the columns to write. */
#pragma once

#include "convert/runs.h"
#include "convert/traits.h"
#include "exchange/sort.h"
#include "formats/source.h"
#include "log/numbering.h"

/* All borrowed, and the same on every rank. */
typedef struct {
    cm_input_format format;
    cm_workspace space;
    const cm_options *options;
    const cm_observer *observer;
    const cm_schema *schema;
    uint64_t input_bytes; /* in which progress is told */
    bool timed;
} cm_export_plan;

/* Zeroed can be freed. */
typedef struct {
    cm_export_plan plan;
    cm_traits traits;
    cm_dictionary columns;  /* the names of the further columns, none of which clashes */
    uint32_t *carried;      /* by column: its place in the schema and the traits */
    uint32_t *places;       /* by the schema's column: the one here, or CM_NO_ID */
    uint64_t events, cases; /* of all ranks, once finished */
    uint64_t size;          /* of the file, once written */

    cm_sort sort;
    uint64_t taken; /* of its runs */
    cm_buffer key, run, changes;

    /* The case that is being taken. */
    uint64_t place; /* of its next event */
    cm_time case_start;
    cm_position case_position;
    cm_buffer last_cells; /* in the block before */
} cm_export;

/* The format that a file's name asks for. Any other name is wrong usage. */
bool cm_export_format(const char *name, cm_input_format *format, cm_error *err);

/* Not collective. Release it with cm_export_free, also after a failure. */
bool cm_export_init(cm_export *export, cm_export_plan plan, cm_error *err);
void cm_export_free(cm_export *export);

#define CM_EXPORT_PARTS (CM_HAS_IDS | CM_HAS_CELLS | CM_HAS_POSITIONS)
cm_block_sink cm_export_sink(cm_export *export);

/* Collective, after the last case: sorts the events, and settles the columns. */
bool cm_export_finish(cm_export *export, cm_error *err);

/* Not collective: this rank's next run, valid until the next call. False at the end, when the memory of the
 * sort is given back, and on failure. */
bool cm_export_next_run(cm_export *export, cm_event_run *run, cm_error *err);

/* What a writer may use beside the sort. */
static inline cm_workspace cm_export_space(const cm_export *export)
{
    return cm_workspace_part(export->plan.space, 4);
}

/* Each is collective, and writes the file. */
bool cm_export_csv(cm_export *export, cm_error *err);
bool cm_export_parquet(cm_export *export, cm_error *err);
bool cm_export_xes(cm_export *export, cm_error *err);
bool cm_export_store(cm_export *export, cm_error *err);
