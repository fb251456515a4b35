/* The columns and first rows of one file, for people to look at. */
#pragma once

#include <jansson.h>

#include "read/columns/layout.h"

/* A new object with `format`, `columns` (each with its `name`, its `roles` and whether they were `guessed`)
 * and `first_rows`. The layout may lack roles. A fault in the rows just ends them. */
json_t *cm_preview(cm_source *source, const cm_layout *layout, cm_error *err);

/* The name of a column that plays no part but has "start" and its kin in all first rows, unless another holds
 * the transitions. Borrowed, or NULL. */
const json_t *cm_preview_unused_lifecycle(const json_t *preview);
