/* The model of `check`. */
#pragma once

#include "conform/conformance.h"
#include "formats/models/read.h"
#include "job/job.h"

/* Zeroed is empty. */
typedef struct {
    cm_model file;
    cm_net_survey survey; /* on rank 0 */
} cm_check_model;

/* Collective: reads --model, and refuses a net that no log could be checked against. Free `file` even on
 * failure. */
bool cm_check_model_load(cm_job *job, cm_check_model *model, cm_error *err);

/* On rank 0: tells where the model and the log name their activities differently, and what the searches gave
 * up. */
void cm_check_model_remark(const cm_job *job, const cm_conformance *result, cm_error *err);
