/* The folder of results that a job leaves. Rank 0 holds the cm_output; on other ranks it stays zeroed. */
#pragma once

#include "analyses/findings.h"
#include "base/buffer.h"
#include "files/output.h"
#include "job/job.h"

/* Collective: refuses, before any work, a folder that could not be written. */
bool cm_folder_check(cm_job *job, cm_error *err);

/* Collective. Always end with cm_folder_commit. */
bool cm_folder_begin(cm_job *job, cm_output *output, cm_error *err);

/* Rank 0 only: report.html, or a notice why there is none. `sections` is as in cm_report_render. */
bool cm_folder_add_report(cm_job *job, cm_output *output, const cm_findings *findings, json_t *sections,
                          cm_error *err);

/* Collective, and may be entered with an error: adds metrics.json and puts the folder in its place or, if any
 * rank has an error, removes it. */
bool cm_folder_commit(cm_job *job, cm_output *output, cm_error *err);

/* Collective. Tells rank 0's `summary` with a last line on where the results are, and frees it. */
bool cm_folder_tell(cm_job *job, cm_buffer *summary, cm_error *err);
