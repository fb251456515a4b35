/* The checkpoint of a job. A job reads its logs in the same order each time it is run, and each reading is a
 * stage that has its own entry in the manifest (see load/checkpoint/stage.h). */
#pragma once

#include <jansson.h>

#include "job/job.h"
#include "load/checkpoint/folder.h"

typedef struct cm_checkpoint {
    cm_checkpoint_folder folder; /* on rank 0 */
    json_t *fingerprint;         /* likewise */
    json_t *stages;              /* an array, the same on every rank */
    size_t stages_begun;
    uint64_t segments; /* the numbers below this are taken */
    double saved_at;   /* in the team's seconds */
} cm_checkpoint;

/* Collective: sets job->checkpoint if the options name one, and refuses that of another job. */
bool cm_checkpoint_open(cm_job *job, cm_error *err);

/* Not collective; also after a failure. A job that is `finished` has no more need of its checkpoint. */
void cm_checkpoint_close(cm_job *job, bool finished);

/* Collective: makes `stages` what the next run will find. */
bool cm_checkpoint_commit(cm_job *job, cm_error *err);

/* Not collective: whether there is a checkpoint, and this rank was asked to stop. */
bool cm_checkpoint_stop_asked(const cm_job *job);

/* Not collective: fails with CM_STOPPED. It is for when all that was read has been saved. */
bool cm_checkpoint_stop(const cm_job *job, cm_error *err);

/* Not collective: fails, saying that the checkpoint is of another job and why. */
bool cm_checkpoint_refuse(const cm_job *job, const char *change, cm_error *err);
