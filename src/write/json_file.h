/* JSON files, and the values that results share. */
#pragma once

#include <jansson.h>

#include "write/output.h"

/* Writes `value` indented, and releases it. NULL, which is how jansson's constructors fail, is an error. */
bool cm_write_json(cm_output *output, const char *name, json_t *value, cm_error *err);

/* Rounded to six decimals. */
json_t *cm_json_fraction(double value);
json_t *cm_json_seconds(cm_sum microseconds);
