/* What the program says about itself, on standard output. All of it comes from the option table. */
#pragma once

#include "options/table.h"

#define CM_TAGLINE "process mining for event logs of any size"
#define CM_EXIT_STATUSES \
    "0 done; 1 bad input, or a failed read or write; 2 wrong usage; 75 stopped with a checkpoint."
#define CM_LAUNCHING "It runs alone, or on many cores and nodes under mpirun or srun, with the same results."

void cm_print_overview(void);
void cm_print_help(cm_command command);
void cm_print_manual_page(void);
void cm_print_completion(void);
