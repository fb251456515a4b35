/* The page's section about two snapshots, for page/changes.js. */
#pragma once

#include "compare/changes.h"

/* Returns a new reference, or NULL on failure. */
json_t *cm_change_section(const cm_changes *changes, cm_error *err);
