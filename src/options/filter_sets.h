/* The filters of cases come in sets, between which stands --and. The first set is the options themselves.
 * Each further one is options of their own, of which only those filters are used. */
#pragma once

#include "options/options.h"

#define CM_MOST_FILTER_SETS 100

#define CM_FOR_EACH_FILTER_SET(set, options) for (const cm_options *set = (options); set; set = set->next_set)

/* Where the next filter of cases goes. */
cm_options *cm_last_filter_set(cm_options *options);

/* What --and does. */
bool cm_add_filter_set(cm_options *options, cm_error *err);

/* Whether each set makes sense. */
bool cm_filter_sets_check(const cm_options *options, cm_error *err);

/* The name of a filter of cases that needs times, or NULL. */
const char *cm_filter_that_needs_times(const cm_options *options);

/* Whether an option names an activity that the log must have. */
bool cm_requires_activities(const cm_options *options);
