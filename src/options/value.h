/* Reads an option's value into its member of cm_options. */
#pragma once

#include "options/table.h"

/* `value` is NULL for a switch. */
bool cm_option_store(cm_options *options, const cm_option *option, const char *value, cm_error *err);

/* Reads a duration, and notes in the options if it has days or weeks. */
bool cm_option_store_duration(cm_options *options, const cm_option *option, const char *value,
                              int64_t *duration, cm_error *err);

static inline void *cm_option_member(const cm_options *options, const cm_option *option)
{
    return (char *)options + option->offset;
}
