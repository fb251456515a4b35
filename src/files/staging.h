/* The hidden folder in which an output grows, and the folder trees in it. */
#pragma once

#include "base/error.h"

/* Makes a hidden folder beside `place`, and the folders above it. It stays locked until `lock` is closed.
 * Removes those that killed runs left there. Release the path with free(). */
char *cm_staging_make(const char *place, int *lock, cm_error *err);

/* Makes the folders above `path`. Sets errno on failure. */
bool cm_make_parents(const char *path);

/* Removes as much as it can, and follows no link. */
void cm_remove_tree(const char *path);
