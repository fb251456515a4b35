/* What `inspect` found, as text. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"

/* `inspection` is the object that docs/input.md describes. Appends it as JSON, or for people. */
bool cm_inspection_text(const json_t *inspection, bool as_json, cm_buffer *text, cm_error *err);
