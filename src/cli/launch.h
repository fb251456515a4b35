/* How this process was started, and the start and end of MPI. */
#pragma once

#include "base/error.h"

/* Whether mpirun or srun started it. */
bool cm_launched(void);

/* Whether it is rank 0, or alone. It works without MPI too, so that help is printed once and at once. */
bool cm_launched_first(void);

void cm_launch_begin(bool with_threads);

/* Warns if the launcher's tasks have not become one job. */
void cm_launch_check(const cm_observer *observer);

/* Collective. A launcher kills all ranks when one exits with a failure, so print before this. */
void cm_launch_end(void);

/* For a process that dies without cm_launch_end. Safe in a signal handler. */
void cm_launch_abandon(void);
