/* The tables of --case-table and --by. */
#pragma once

#include "files/output.h"
#include "spill/spool.h"

/* From pairs of an id and a cm_case_row. */
bool cm_write_case_table(cm_output *output, const cm_spool *rows, bool timed, cm_error *err);

/* From pairs of a value and its cm_group_totals. */
bool cm_write_group_table(cm_output *output, const cm_spool *groups, bool timed, cm_error *err);
