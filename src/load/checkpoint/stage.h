/* One reading of a log, as a checkpoint saves and resumes it. Without a checkpoint, all calls do nothing. */
#pragma once

#include "load/checkpoint/segment.h"
#include "load/log.h"

typedef struct {
    cm_log *log;
    size_t index;      /* among the job's stages */
    json_t *found;     /* the entry that an earlier run left, or NULL */
    cm_error evidence; /* its message is the row that settled the order of day and month, or empty */

    cm_rounds *rounds;
    cm_segment segment;
    uint64_t resumed_bytes, saved_rounds;
} cm_stage;

/* Not collective: takes the job's next stage, and gives the log the order of day and month that an earlier
 * run found. Release it with cm_stage_free. */
cm_stage cm_stage_next(cm_log *log);
void cm_stage_free(cm_stage *stage);

/* Not collective: forgets all progress, since the log will be read again. */
void cm_stage_restart(cm_stage *stage);

/* Both collective, in this order and before the first round. The names come apart so that the buckets can
 * make room for them. */
bool cm_stage_resume_names(cm_stage *stage, cm_intake *intake, cm_rounds *rounds, cm_error *err);
bool cm_stage_resume_records(cm_stage *stage, cm_error *err);

/* Collective, after each round: saves if that is due. If a rank was asked to, it saves and fails with
 * CM_STOPPED.
 */
bool cm_stage_keep_up(cm_stage *stage, cm_error *err);

/* Collective, after the last round and before buckets move: saves the rest. From then on, the job can stop at
 * any time and will not read this log again. */
bool cm_stage_finish(cm_stage *stage, cm_error *err);
