/* The commands. Each is collective, and every rank returns the same verdict and error. */
#pragma once

#include "job/job.h"

bool cm_job_mine(cm_job *job, cm_error *err);
bool cm_job_inspect(cm_job *job, cm_error *err);
bool cm_job_convert(cm_job *job, cm_error *err);
bool cm_job_check(cm_job *job, cm_error *err);
bool cm_job_diff(cm_job *job, cm_error *err);
bool cm_job_explore(cm_job *job, cm_error *err);
bool cm_job_generate(cm_job *job, cm_error *err);
