/* Command lines that can be pasted into a shell. */
#pragma once

#include "base/buffer.h"

/* Appends one argument, in quotes if it needs them, and after a blank unless it is the first. */
bool cm_append_shell_word(cm_buffer *line, cm_text word, cm_error *err);
