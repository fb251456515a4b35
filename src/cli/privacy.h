/* Keeps what the program prints from the machine's other users. */
#pragma once

/* If standard output ends up in a file, only its owner may read that from now on. That covers the file that
 * mpirun or srun copies it to, such as a job's log, if the launcher runs on this machine. */
void cm_make_output_private(void);
