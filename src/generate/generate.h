/* Writes a log of a chosen size. */
#pragma once

#include "exchange/workspace.h"
#include "generate/process.h"
#include "options/options.h"

/* Not collective: refuses an output whose name promises another format than CSV. */
bool cm_generate_check(const cm_options *options, cm_error *err);

/* Collective. Writes options->output from a process that is the same on all ranks, and reports the result.
 * `process` is not used if a rank enters with an error. */
bool cm_generate(cm_workspace space, const cm_process *process, const cm_options *options,
                 const cm_observer *observer, cm_error *err);
