/* Turns rows into records, and sends each to the bucket of its case. */
#pragma once

#include "load/intake/cell_packer.h"
#include "load/intake/remarks.h"
#include "load/router.h"
#include "scan/fields.h"
#include "scan/rounds.h"

/* A predicate that is pushed down to the rows. It sees each batch of good ones. Zeroed keeps all. */
typedef struct {
    void *context;
    /* Prepares for a file, and puts in use the columns that it will look at. */
    bool (*enter)(void *context, const cm_layout *layout, cm_rows *rows, cm_error *err);
    /* Gives each row its verdict, picks the rows to keep, and adds the others to the counts. */
    bool (*test)(void *context, const cm_rows *rows, uint64_t *verdicts, cm_picks *picks,
                 cm_row_counts *counts, cm_error *err);
    bool verdicts_travel; /* with the rows that are kept */
} cm_row_predicate;

/* All borrowed. */
typedef struct {
    const cm_options *options;
    const cm_survey *survey;
    cm_time_rules rules;
    const char *evidence; /* the row that settled the order of day and month, unless an option did */
    const cm_column_map *columns;
    cm_row_predicate predicate;
    cm_workspace space;
    cm_router *router; /* whose notes are cm_intake_note */
    cm_dictionaries *dictionaries;
} cm_intake_plan;

typedef struct {
    cm_slice_report report;
    uint64_t has_news; /* names that the others do not know */
} cm_intake_note;

typedef struct {
    cm_intake_plan plan;
    cm_row_counts counts;  /* of this rank's committed slices: all but `used` */
    cm_remarks rejections; /* under --on-error skip */
    cm_remarks doubts;     /* this rank's first date that fits either order */

    cm_row_counts slice_counts;
    size_t doubted_file; /* no later date of this file or a later one can be the first doubt */
    uint64_t rounds, batches;
    bool any_news;
    cm_layout layout;
    cm_rows *rows;
    cm_fields fields;
    cm_cell_packer packer;
    uint32_t ids[CM_ROLE_DICTIONARIES][CM_BATCH_ROWS];
    uint64_t verdicts[CM_BATCH_ROWS];
} cm_intake;

/* Not collective. Release it with cm_intake_free, which accepts NULL. */
cm_intake *cm_intake_new(cm_intake_plan plan, cm_error *err);
void cm_intake_free(cm_intake *intake);

/* Sent events cannot be recalled. So while the order of day and month is open, the first date that settles it
 * ends the reading, with that cm_day_order as its finding. That is nearly always in the first rows.
 *
 * A round is still under way when it has been committed: see cm_post_receive. */
cm_row_consumer cm_intake_consumer(cm_intake *intake);
