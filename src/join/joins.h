/* All joins of a job. They stand between the reading of rows and what becomes of them, so a row stays on the
 * rank that read it whatever the strategy, and keeps its place in the input. */
#pragma once

#include "join/join.h"
#include "log/census.h"

/* Zeroed is none. */
typedef struct {
    cm_workspace space; /* of all together */
    const cm_options *options;
    cm_round_watcher watcher;
    uint64_t log_bytes;
    cm_words names, wanted; /* the COLs of both sides, and a view of the log's */
    cm_join *items;
    size_t count;
    cm_added_columns added;

    /* What the first pass through the log has seen, if a table needs one. */
    bool scouted;
    uint64_t scouted_from; /* bytes that were read before it */
    cm_buffer trail;       /* see join/scouting.h */
    cm_error fault;

    const cm_rounds *rounds;
    cm_row_consumer next;
    cm_row_counts *counts;
} cm_joins;

/* Collective: reads the tables' headers, and widens the files by their columns. `columns` are the COLs that
 * the job looks up beside those that the options give a role. The joins must not move afterwards. Release
 * them with cm_joins_free, also after a failure. */
bool cm_joins_open(cm_joins *joins, cm_workspace space, const cm_options *options, const cm_words *columns,
                   cm_files *files, const cm_observer *observer, cm_error *err);
void cm_joins_free(cm_joins *joins);

/* Collective: reads the tables, and broadcasts those for which that is the way. */
bool cm_joins_load(cm_joins *joins, uint64_t log_bytes, cm_round_watcher watcher, cm_error *err);

/* Whether the log will be read twice, which needs the same slices both times. */
bool cm_joins_read_twice(const cm_joins *joins);

/* The largest chunk of the log whose matching rows surely fit in memory. */
uint64_t cm_joins_largest_chunk(const cm_joins *joins);

/* Collective, before the first round: fetches what the log's rest needs of the other tables, and puts the
 * joins in front of the rounds' consumer. Rows that they count go into `counts`, which that
 * consumer commits. */
bool cm_joins_attach(cm_joins *joins, cm_rounds *rounds, cm_row_counts *counts, cm_error *err);

/* The most memory that they hold while the log is read. */
size_t cm_joins_held(const cm_joins *joins);

/* Collective, after the last round: tells what was matched, notes the metrics, and frees the tables. */
void cm_joins_finish(cm_joins *joins, const cm_row_counts *rows, const cm_observer *observer,
                     cm_metrics *metrics);
