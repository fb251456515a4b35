/* Which rank reads which bytes in a round. Every rank works out the whole schedule, and gets the same.
 *
 * Ranks take consecutive slices, so that round by round and rank by rank is the order of the input. A file
 * that cannot be sliced stays with one rank until it ends, while the other ranks go on to the files after it,
 * or else help with that one (see scan/relay.h). */
#pragma once

#include "formats/files.h"
#include "scan/pace.h"

/* How far a file has been read. All files' together are what a checkpoint needs to know of the input. */
typedef struct {
    uint64_t offset;   /* a proved start of a unit, or 0 */
    uint64_t lines;    /* line ends before it */
    uint64_t consumed; /* bytes on disk before it */
    bool done;
} cm_file_progress;

#define CM_NO_FILE SIZE_MAX

typedef struct {
    size_t file; /* or CM_NO_FILE */
    uint64_t begin, limit;
    bool follows; /* it continues the task of the rank before, so its start must be guessed */
    bool helps;   /* `holder` decodes its bytes */
    size_t holder;
    uint64_t nanoseconds; /* that it took, if the reading is paced; for the caller to set */
} cm_task;

/* How a rank shares the file that it holds. */
typedef struct {
    size_t helpers;  /* the next ranks, in this round */
    bool is_alone;   /* for this round, since a helper gave up in the last */
    unsigned parts;  /* of a round that it parses itself */
    uint64_t margin; /* bytes that a helper gets past its limit */
} cm_relay;

typedef struct {
    const cm_files *files;
    uint64_t chunk;
    size_t ranks;
    cm_file_progress *progress; /* by file */
    cm_task *tasks;             /* by rank */
    cm_relay *relays;           /* by rank */
    cm_pace pace;               /* which shortens the slices of slow ranks */
    size_t next_file;           /* those before it are done or held by a rank */
    size_t end_file;            /* those from here on are not to be read */
} cm_schedule;

/* Release it with cm_schedule_free, also after a failure. */
bool cm_schedule_init(cm_schedule *schedule, const cm_files *files, size_t ranks, uint64_t chunk,
                      cm_error *err);
void cm_schedule_free(cm_schedule *schedule);

/* Sets the next round's tasks from the progress. False if nothing is left. */
bool cm_schedule_next(cm_schedule *schedule);

/* The bytes of a round in a file that a holder shares. Decoding sets the pace, so more helpers get shorter
 * slices. */
static inline uint64_t cm_relay_round(const cm_schedule *schedule)
{
    return CM_MIN(schedule->chunk, CM_CLAMP(schedule->ranks, 2, 8) * CM_MIB);
}
