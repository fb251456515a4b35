/* Turns rows into records, and sends each to the bucket of its case. */
#pragma once

#include "exchange/shuffle.h"
#include "formats/columns/survey.h"
#include "load/intake/names.h"
#include "load/intake/remarks.h"
#include "scan/fields.h"
#include "scan/rounds.h"

/* Sent events cannot be recalled. So while the order of day and month is open, the first date that settles it
 * ends the reading with one of these statuses, and the job starts again. That is nearly always in the first
 * rows. */
#define CM_FOUND_DAY_FIRST ((cm_status)3)
#define CM_FOUND_MONTH_FIRST ((cm_status)4)

/* Puts more of a row into its event's detail than mining needs: marks, or a payload. */
typedef struct {
    void *context;
    /* Prepares for a file, and puts in use the columns that it will look at. */
    bool (*enter)(void *context, const cm_layout *layout, cm_rows *rows, cm_error *err);
    /* For a good row. The payload must stay valid until the next call. */
    bool (*describe)(void *context, const cm_rows *rows, size_t row, cm_detail *detail, cm_error *err);
} cm_annotator;

/* Sees each batch of good rows before the annotators do, and may leave rows out. Zeroed keeps all. */
typedef struct {
    void *context;
    bool (*enter)(void *context, const cm_layout *layout, cm_rows *rows, cm_error *err); /* as above */
    /* Picks the rows to keep, and adds the others to the counts. */
    bool (*pick)(void *context, const cm_rows *rows, cm_picks *picks, cm_row_counts *counts, cm_error *err);
} cm_sieve;

/* All borrowed. */
typedef struct {
    const cm_options *options;
    const cm_survey *survey;
    cm_time_rules rules;
    const char *evidence; /* the row that settled the order of day and month, unless an option did */
    bool positions;       /* records carry their place in the input, since they may not arrive in its order */
    const cm_annotator *annotators;
    size_t annotator_count;
    cm_sieve sieve;
    cm_workspace space;
    cm_shuffle *shuffle;
    cm_names *names; /* by cm_name_kind */
} cm_intake_plan;

typedef struct {
    cm_intake_plan plan;
    cm_row_counts counts;  /* of this rank's committed slices: all but `used` */
    cm_remarks rejections; /* under --on-error skip */
    cm_remarks doubts;     /* this rank's first date that fits either order */

    cm_row_counts slice_counts;
    size_t doubted_file; /* no later date of this file or a later one can be the first doubt */
    cm_layout layout;
    cm_rows *rows;
    cm_fields fields;
    cm_buffer detail;
} cm_intake;

/* Not collective. Release it with cm_intake_free, which accepts NULL. */
cm_intake *cm_intake_new(cm_intake_plan plan, cm_error *err);
void cm_intake_free(cm_intake *intake);

/* Whether any record may have a detail. */
bool cm_intake_adds_details(const cm_intake_plan *plan);

cm_row_consumer cm_intake_consumer(cm_intake *intake);
