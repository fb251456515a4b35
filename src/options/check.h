/* Whether the options make a whole job. */
#pragma once

#include "options/options.h"

/* Fails with CM_USAGE if something is missing or two options disagree. It looks at no file. */
bool cm_options_check(const cm_options *options, cm_error *err);

/* The first filter or question given that makes no sense for a log without times, or NULL. */
const char *cm_question_that_needs_times(const cm_options *options);
