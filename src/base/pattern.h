/* Shell patterns such as A_*, on UTF-8 text, whatever the locale of the process. */
#pragma once

#include <locale.h>

#include "base/buffer.h"

/* Zeroed is ready. */
typedef struct {
    cm_buffer copy;
    locale_t utf8;
} cm_globber;

void cm_globber_free(cm_globber *globber);

/* Whether the whole text matches. A failure is left in `err`. */
bool cm_glob_matches(cm_globber *globber, const char *pattern, cm_text text, cm_error *err);
