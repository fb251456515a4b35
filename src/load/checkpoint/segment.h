/* The bulk of a stage: its names, records and remarks. What one run adds to them is a segment, which is a
 * journal of the new names (part 0) and one for each rank. A case has one rank throughout a run, so
 * routing the segments anew, in turn, puts its records back in their order of arrival. */
#pragma once

#include <jansson.h>

#include "job/job.h"
#include "load/checkpoint/journal.h"
#include "load/intake/intake.h"

typedef struct {
    cm_job *job;
    cm_intake *intake; /* leads to the names, the remarks and the router */
    cm_buckets *buckets;

    uint64_t number;
    cm_journal names, own;
    /* How much is in this segment or in earlier ones. */
    uint64_t *saved_bytes; /* by bucket */
    size_t saved_names[CM_ROLE_DICTIONARIES + CM_MOST_CODED_COLUMNS];
    uint64_t saved_remarks[2];
} cm_segment;

/* Collective: restore from a list of what cm_segment_extend gave. */
bool cm_segment_replay_names(cm_segment *segment, const json_t *earlier, cm_error *err);
bool cm_segment_replay_records(cm_segment *segment, const json_t *earlier, cm_error *err);

/* Not collective: the segment will hold what arrives from now on. */
bool cm_segment_begin(cm_segment *segment, uint64_t number, cm_error *err);

/* Collective: writes and syncs what is new. Returns the segment's entry for the manifest, a new object, which
 * is NULL on failure. */
json_t *cm_segment_extend(cm_segment *segment, cm_error *err);

void cm_segment_free(cm_segment *segment);
