/* How this process was started, and the start and end of MPI. */
#pragma once

#include <stdbool.h>

/* Whether mpirun or srun started it. */
bool cm_launched(void);

/* Whether it is rank 0, or alone. It needs no MPI, so that help is printed once and at once. */
bool cm_launched_first(void);

void cm_launch_begin(void);

/* Collective. A launcher kills all ranks when one exits with a failure, so print before this. */
void cm_launch_end(void);
