/* The hidden folder in which an output grows. */
#pragma once

#include "base/error.h"

/* Makes a hidden folder beside `place`, and the folders above it. It stays locked through `lock` until
 * cm_staging_remove, which also releases the path. Removes those that killed runs left there. */
char *cm_staging_make(const char *place, int *lock, cm_error *err);
void cm_staging_remove(char *staging, int lock);

/* For a process that is about to die: removes all that it has staged. Safe in a signal handler. */
void cm_staging_remove_all(void);
