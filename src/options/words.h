/* Lists of owned strings. Zeroed is empty. */
#pragma once

#include "options/options.h"

/* Appends a copy of `word`. */
bool cm_words_add(cm_words *words, const char *word, cm_error *err);
void cm_words_free(cm_words *words);
