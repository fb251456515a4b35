/* A CSV table that goes with a log. It is read as a log is: in any dialect, and by all ranks. */
#pragma once

#include "join/keys.h"
#include "join/lookup.h"
#include "scan/rounds.h"

/* The same on every rank. Zeroed is empty. */
typedef struct {
    cm_team *team;
    const char *path;   /* as it was given */
    const char *option; /* that names it */
    cm_options options; /* for reading it: a view */
    cm_files file;
    cm_header header;
    bool *holds_lists; /* see cm_source */
    char dialect[96];
    cm_keys keys;

    /* For the caller to set before loading. */
    bool *kept;      /* by column: its cells make up a key's value, each as by cm_counted_append */
    bool whole_rows; /* rows conflict even if they differ only in other columns */

    bool ascii; /* once loaded: no kept cell has a byte above 127 */
} cm_join_table;

/* Collective: reads the header, and finds the columns of the key. `names` are those that the header may have;
 * they tell it from a title, and must outlive the table. Release it with cm_join_table_free, also after
 * a failure. */
bool cm_join_table_open(cm_join_table *table, cm_workspace space, const cm_options *options,
                        const char *option, char *path, const cm_words *keys, const cm_words *names,
                        cm_error *err);
void cm_join_table_free(cm_join_table *table);

/* Collective: adds the rows that have a key to the lookup. */
bool cm_join_table_load(cm_join_table *table, cm_lookup *lookup, cm_round_watcher watcher, cm_error *err);

/* Collective: fails if the lookup has met a key with two different rows, and names the first of them. */
bool cm_join_table_check(cm_join_table *table, const cm_lookup *lookup, cm_error *err);

static inline const char *cm_join_table_path(const cm_join_table *table)
{
    return table->file.paths.count == 1 ? table->file.paths.items[0] : table->path;
}

static inline bool cm_join_table_has_lists(const cm_join_table *table, size_t column)
{
    return table->holds_lists && table->holds_lists[column];
}
