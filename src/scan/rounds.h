/* Reads files on all ranks, up to a chunk each at a time, and proves every slice's start before its rows
 * count.
 *
 * A rank that enters a file in the middle guesses where a unit starts. The first slice of a round starts at a
 * proved place, and each later one is proved when the slice before ends exactly where it began. Any other is
 * forgotten and read again from there. A fault counts only in a proved slice, and only the first in the order
 * of the input is told, so not even an error depends on the number of ranks. */
#pragma once

#include "files/stream/relay.h"
#include "formats/source.h"
#include "scan/schedule.h"

/* What a rank tells all others in a round. */
typedef struct {
    uint64_t begin, end, lines, consumed, nanoseconds;
    uint16_t at_end, failed;
    uint32_t votes;
} cm_slice_report;

/* What a consumer can say of its failure. */
typedef struct {
    uint64_t line; /* if one row is the cause, its entry in `lines` */
    int finding;   /* above 0 if that row is no fault, but shows that the reading must start again */
} cm_row_fault;

/* What becomes of the rows. */
typedef struct {
    void *context;
    /* Prepares for a file, and lends the batch that it is read into until the next call. */
    cm_rows *(*enter)(void *context, const cm_source *source, cm_error *err);
    bool (*take)(void *context, cm_rows *rows, cm_row_fault *fault, cm_error *err);
    /* Undoes all that was taken since the last commit. */
    void (*forget)(void *context);
    /* Collective, as in exchange/team.h: what was taken is final. Its lines count from `first_line`. */
    bool (*commit)(void *context, uint64_t first_line, cm_error *err);
    /* NULL, or collective as above: gives each rank the reports of all, in rank order. It is for a consumer
     * that has an exchange of its own in which they can ride. The last call of a round follows its last
     * change. */
    bool (*announce)(void *context, const cm_slice_report *own, cm_slice_report *all, cm_error *err);
} cm_row_consumer;

/* All borrowed. */
typedef struct {
    cm_team *team;
    const cm_files *files;
    const cm_options *options;
    const cm_words *wanted; /* see cm_source_open */
    uint64_t chunk;
    cm_row_consumer consumer;
    bool paced; /* slow ranks get shorter slices, so no two readings have the same */
} cm_rounds_plan;

typedef struct {
    cm_rounds_plan plan;
    cm_schedule schedule;
    uint64_t count, consumed; /* rounds and bytes on disk so far, the same on all ranks */
    uint64_t empty_traces, vector_rows, libcsv_rows; /* of this rank */
    bool fault_is_mine;                              /* the reading failed in a slice of this rank */

    int finding;             /* once it has failed: that of the fault, the same on all ranks */
    uint32_t votes, carried; /* bits that this rank casts, and those that any rank cast in the last round */

    cm_source *source;
    cm_rows *rows;
    cm_slice slice;
    uint64_t slice_nanoseconds;
    cm_decoded *spare; /* see cm_relay_pass */
    cm_error slice_error, fault;
    cm_slice_report *reports;
    int slice_finding;
} cm_rounds;

/* Collective. Release it with cm_rounds_free (not collective), also after a failure. */
bool cm_rounds_init(cm_rounds *rounds, cm_rounds_plan plan, cm_error *err);
void cm_rounds_free(cm_rounds *rounds);

/* Collective: reads and commits one round. False when all is read, and when the ranks have agreed on an
 * error. After a true result, `err` may hold a failure of this rank alone, which the next call agrees on. */
bool cm_rounds_next(cm_rounds *rounds, cm_error *err);

/* Is told of each round. It may set an error of this rank alone. Zeroed is nobody. */
typedef struct {
    void (*watch)(void *context, const cm_rounds *rounds, cm_error *err);
    void *context;
} cm_round_watcher;

/* Collective: all rounds. */
bool cm_rounds_run(cm_rounds *rounds, cm_round_watcher watcher, cm_error *err);

/* Whether a fault is waiting for the files before it to be read. No checkpoint may be saved then. */
static inline bool cm_rounds_doomed(const cm_rounds *rounds)
{
    return rounds->schedule.end_file < rounds->plan.files->paths.count;
}
