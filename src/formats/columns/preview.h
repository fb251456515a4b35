/* The columns and first rows of one file, for people to look at. */
#pragma once

#include <jansson.h>

#include "formats/columns/layout.h"

#define CM_PREVIEW_ROWS 5

/* A new object with `format`, `columns` (each with its `name`, its `roles` and whether they were `guessed`)
 * and `first_rows`. The layout may lack roles. A fault in the rows just ends them. */
json_t *cm_preview(cm_source *source, const cm_layout *layout, cm_error *err);

/* Up to `count` first rows alone: a new array of arrays of texts. Very long texts are cut. */
json_t *cm_preview_rows(cm_source *source, size_t count, cm_error *err);
