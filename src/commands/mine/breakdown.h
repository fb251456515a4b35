/* --case-table and --by: a mined log, broken down by its cases and by groups of them. */
#pragma once

#include "analyses/groups.h"
#include "commands/load/mined.h"
#include "files/output.h"
#include "select/case_table.h"
#include "select/case_value.h"

/* Zeroed is empty. */
typedef struct {
    cm_log *log;
    cm_annotator annotator;
    cm_case_row row; /* of the open case */
    cm_case_value value;
    cm_case_table table;
    cm_group_tally groups;
} cm_breakdown;

/* What it needs of the log. It must not move afterwards. Release it with cm_breakdown_free. */
cm_log_wishes cm_breakdown_wishes(cm_breakdown *breakdown, const cm_options *options);
void cm_breakdown_free(cm_breakdown *breakdown);

/* Collective, between loading and counting: becomes the onlooker, if the options ask for either table. */
bool cm_breakdown_attach(cm_breakdown *breakdown, cm_mined *mined, cm_error *err);

/* Collective. Rank 0 writes the tables, and adds to the report's `sections`. */
bool cm_breakdown_write(cm_breakdown *breakdown, cm_output *output, json_t *sections, cm_error *err);
