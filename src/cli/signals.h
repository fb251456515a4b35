/* What the program does on a signal. */
#pragma once

#include <stdbool.h>

/* Call it first, from the main thread. SIGTERM, SIGINT and SIGHUP then remove unfinished outputs before they
 * end the process. */
void cm_handle_signals(void);

/* Whether SIGUSR1 has come. */
bool cm_stop_requested(void);
