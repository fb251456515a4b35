/* Options as JSON, under their names with _ for -. Each call returns a new object. */
#pragma once

#include <jansson.h>

#include "options/table.h"

/* The options of this command that affect its result: no inputs, no output, no tuning. Those that have no
 * default are left out unless given. */
json_t *cm_options_settings(const cm_options *options, cm_error *err);

/* The tuning options, for metrics.json. */
json_t *cm_options_tuning(const cm_options *options, cm_error *err);

/* Those of either kind that differ from their defaults. */
json_t *cm_options_given(const cm_options *options, cm_option_effect effect, cm_error *err);
