/* The commands. */
#pragma once

#include <mpi.h>

#include "options/options.h"

/* Runs the command that the options name, which must have passed their check.
 * Collective over `communicator`, which it duplicates. Every rank returns the same verdict and error. */
bool cm_job_run(MPI_Comm communicator, const cm_options *options, const cm_observer *observer, cm_error *err);
