/* The groups of --by, for the report. */
#pragma once

#include <jansson.h>

#include "spill/spool.h"

/* Adds the largest and the slowest, of pairs from a value to its cm_group_totals. The section is "groups":
 * {"column": NAME, "rows": [...], "omitted": N}, where a row has the columns of tables/groups.csv. */
bool cm_report_add_groups(json_t *sections, const char *column, const cm_spool *groups, cm_error *err);
