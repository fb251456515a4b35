/* The options of a question to explore. It runs as mine, check or convert would, with the options that
 * explore was started with and its own. */
#pragma once

#include <jansson.h>

#include "options/options.h"
#include "options/table.h"

/* Whether a question may give this option, to a command that takes it. */
bool cm_option_can_be_asked(const cm_option_walk *walk);

/* The arguments alone. Any that a question may not give is wrong usage. Both calls return options to be
 * released with cm_options_free, or NULL. */
cm_options *cm_inquiry_parse(cm_command command, const cm_words *arguments, cm_error *err);

/* Those of `start` and of `asked` that the command takes, but no output yet. `model` names one that came with
 * the question, in place of that of the start, or is NULL. */
cm_options *cm_inquiry_options(cm_command command, const cm_options *start, const cm_options *asked,
                               const char *model, cm_error *err);

/* New arrays of words: the logs and options of `start` that mine needs for the same results, and those that
 * check needs beside them. */
json_t *cm_start_arguments(const cm_options *start);
json_t *cm_start_model_arguments(const cm_options *start);
