/* What the program does on a signal. */
#pragma once

#include <stdbool.h>

/* Call it first, from the main thread. SIGTERM, SIGINT and SIGHUP then remove unfinished outputs before they
 * end the process. */
void cm_handle_signals(void);

/* For a server, to which those signals are the usual end: they now only ask it to stop, and SIGUSR1 does not.
 * If it cannot stop within a moment, as in the midst of reading, they end it as before. */
void cm_stop_on_deadly_signals(void);

/* Whether SIGUSR1 has come, or one that took its place. */
bool cm_stop_requested(void);
