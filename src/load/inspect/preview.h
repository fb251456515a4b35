/* The columns and first rows of one file, for people to look at. */
#pragma once

#include <jansson.h>

#include "formats/columns/layout.h"

/* A new object with `format`, `columns` (each with its `name`, its `roles` and whether they were `guessed`)
 * and `first_rows`. The layout may lack roles. A fault in the rows just ends them. */
json_t *cm_preview(cm_source *source, const cm_layout *layout, cm_error *err);

/* The `first_rows` alone: a new array of arrays of texts. */
json_t *cm_preview_rows(cm_source *source, cm_error *err);
