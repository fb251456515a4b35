/* The hidden list of the files that casemill wrote into a folder. It tells our folders from the user's, and
 * our files from those that the user added. */
#pragma once

#include "base/error.h"

bool cm_manifest_exists(const char *folder);

/* Lists the files that are in `folder` now. `name` is what an error calls the folder. */
bool cm_manifest_write(const char *folder, const char *name, cm_error *err);

/* Links each file of `old` that its list lacks into `fresh`, at the same place. */
bool cm_manifest_carry_over(const char *old, const char *fresh, const char *name, cm_error *err);
