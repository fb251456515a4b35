/* Leaves out the files of partitions that --where rules out. */
#pragma once

#include "formats/entries.h"

/* Tells whether no row is wanted in which a column has this padded value. Zeroed rules out nothing. */
typedef struct {
    bool (*rules_out)(void *context, cm_text column, cm_text value, cm_error *err);
    void *context;
} cm_partition_filter;

/* Whether the filter could rule out a file by the names of its folders. */
bool cm_pruning_applies(const cm_entries *entries, const cm_options *options, cm_partition_filter filter);

/* Looks at the file's header, since a column of its own comes before a key, and sets the entry's state. A
 * file that cannot be opened has none. */
bool cm_pruning_judge(cm_input_entry *entry, const cm_options *options, cm_partition_filter filter,
                      cm_error *err);

/* Drops those that were ruled out, with a notice, unless rows of theirs may pair with others. */
bool cm_prune(cm_entries *entries, cm_words *notices, cm_error *err);
