/* Writes jansson's values into the files of an output. */
#pragma once

#include "base/json.h"
#include "files/writer.h"

/* Writes `value` indented, and releases it. NULL, which is how jansson's constructors fail, is an error. */
bool cm_write_json(cm_output *output, const char *name, json_t *value, cm_error *err);

/* Adds a value to a file that is being written, with jansson's `flags`. */
void cm_write_json_value(cm_writer *writer, const json_t *value, size_t flags);
