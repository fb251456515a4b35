/* A log that is loaded once, with all its columns, and lent to one question after another. */
#pragma once

#include "load/log.h"

/* Collective: loads the job's inputs, orders the cases, and keeps them as blocks: in memory as far as it
 * goes, and the rest on scratch. The log must not move afterwards. Release it with cm_log_free, also after a
 * failure. */
bool cm_log_load_to_lend(cm_job *job, cm_log *log, cm_error *err);

/* Collective, and may be entered with an error: in place of loading, for a job that has a loan. The same
 * holds for the log, which is good for as long as the lent one. */
bool cm_log_borrow(cm_job *job, const cm_projection *projection, cm_log *log, cm_error *err);
