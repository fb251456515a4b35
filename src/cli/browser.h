/* Opens an address in the desktop's browser. Every user can read a command line, so the browser is given a
 * private file that leads on to the address. */
#pragma once

#include <stdbool.h>

/* Once. A failure is passed over, since the user has the address too. */
void cm_browser_open(const char *address);

/* Removes that file, `at_once` or if the browser has had its time to read it. Safe in a signal handler. */
void cm_browser_tidy(bool at_once);
