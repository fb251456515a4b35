/* Any bytes as valid UTF-8, for files that must be. */
#pragma once

#include "base/buffer.h"

/* Appends the text, with each byte that is not UTF-8 spelled \xNN. */
bool cm_append_as_utf8(cm_buffer *out, cm_text text, cm_error *err);
