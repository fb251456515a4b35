/* An output takes over what the user set on the file or folder that it replaces: mode, owner, group, ACLs,
 * other extended attributes, and striping. What returns false has set errno. */
#pragma once

#include <stdbool.h>

/* For an instant, `old` holds an empty folder whose name starts so. It is none of the user's. */
#define CM_HEIR_PREFIX ".casemill-heir-"

/* Makes the empty folder `fresh`, so that what is written there fares as it would in the folder at `old`, if
 * there is one. */
bool cm_make_folder_like(const char *old, const char *fresh);

/* Likewise an empty file, if there is a file at `old`. */
void cm_make_file_like(const char *old, const char *fresh);

/* Gives the finished `fresh` the rights of `old`, if that is of its kind. Nothing below `fresh` stays open to
 * more users than its namesake below `old`. */
bool cm_inherit_rights(const char *old, const char *fresh);
