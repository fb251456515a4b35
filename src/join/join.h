/* One --join: fills a table's columns into batches of the log's rows. */
#pragma once

#include "join/table.h"

/* Zeroed is empty. */
typedef struct {
    cm_words log_columns, key_columns; /* the two sides of --on */
    cm_join_table table;
    cm_lookup lookup;
    size_t first_added; /* where its columns start among those that all joins add */
    uint32_t *added;    /* by column of the table: its place among those, or CM_NO_ID */

    /* The start of a key that this rank could not match, to show the user; or an empty string. */
    cm_shown stray, committed_stray;

    /* For the file being read. */
    cm_keys keys;
    cm_text **cells; /* for each kept column of the table, the batch's cells; NULL if it is not in use */
    size_t cell_count;
} cm_join;

/* Collective: reads the table's header, and adds its columns to `added`. Only those that are `wanted` will be
 * kept in memory, or all if that is NULL. `names` is as for cm_join_table_open. Release it with cm_join_free,
 * also after a failure. */
bool cm_join_open(cm_join *join, cm_workspace space, const cm_options *options, const cm_join_option *option,
                  const cm_words *names, const cm_words *wanted, cm_added_columns *added, cm_error *err);
void cm_join_free(cm_join *join);

/* Prepares for a file, and puts the columns of its key in use. Its own must be in use by then, if at all. */
bool cm_join_enter(cm_join *join, const cm_source *source, cm_rows *rows, cm_error *err);

/* Rows that match nothing get empty cells and are added to *unmatched; an inner join takes them out. A bad
 * row is left for the check that follows. */
bool cm_join_fill(cm_join *join, cm_rows *rows, bool inner, uint64_t *unmatched, cm_error *err);
