/* The options that belong together: --between with its --within, and --by with its --bands and --compare. */
#pragma once

#include "base/json.h"
#include "options/table.h"

/* Takes one value of an option of the kinds from CM_OPTION_BETWEEN on. */
bool cm_questions_store(cm_options *options, const cm_option *option, const char *value, cm_error *err);

/* Its setting, or JSON's null. An option that belongs to another has an entry for each of those. */
json_t *cm_questions_setting(const cm_options *options, cm_option_kind kind);

/* Whether the filters and questions make sense together. */
bool cm_questions_check(const cm_options *options, cm_error *err);

void cm_questions_free(cm_options *options);

/* Whether any --between has a --within. */
bool cm_has_deadline(const cm_options *options);

/* The --by that has the --compare, or NULL. */
const cm_grouping_option *cm_compared_grouping(const cm_options *options);

static inline bool cm_counts_working_time(const cm_options *options)
{
    return options->hours.count || options->holidays;
}
