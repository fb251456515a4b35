/* The groups of --by, for the report. */
#pragma once

#include "analyses/answer.h"

/* The section "groups" has an entry for each --by. This adds to them the largest and the slowest groups:
 * {"column": NAME, "banded": BOOL, "rows": [...], "omitted": N}, where a row has the columns of
 * tables/groups.csv. */
bool cm_report_add_groups(json_t *sections, const cm_table *groups, cm_error *err);
