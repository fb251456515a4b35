/* The columns that folders named KEY=VALUE give to the files in them. */
#pragma once

#include "formats/source.h"

/* Zeroed has none. */
typedef struct {
    cm_header keys, values;
} cm_partition;

/* Decodes what cm_input_details has. Of two folders with one key, the inner one counts. Release the result
 * with cm_partition_free, also after a failure. */
bool cm_partition_read(const char *folders, cm_partition *partition, cm_error *err);
void cm_partition_free(cm_partition *partition);

/* Opens a file in its format, and adds a column for each key that it has none for. */
cm_source *cm_partition_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                             cm_error *err);
