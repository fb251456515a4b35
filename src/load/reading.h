/* The part of loading a log that goes through all its rows. */
#pragma once

#include "load/log.h"

/* Collective. From a log's files, survey and time rules, it fills in the names, the buckets and the counts of
 * rows, and settles the order of day and month. */
bool cm_log_read(cm_log *log, const cm_load_plan *plan, const cm_column_map *columns, cm_error *err);

/* Not collective: fails if the names that a log holds so far outgrow the budget. */
bool cm_log_check_names(const cm_log *log, cm_error *err);
