/* Lists of owned strings. Zeroed is empty. */
#pragma once

#include "base/json.h"
#include "options/options.h"

/* Appends a copy of `word`. */
bool cm_words_add(cm_words *words, const char *word, cm_error *err);
bool cm_words_add_text(cm_words *words, cm_text word, cm_error *err);
void cm_words_free(cm_words *words);

/* An array of them, or NULL if memory ran out. */
json_t *cm_words_json(const cm_words *words);

/* Appends a formatted one. */
bool cm_words_print(cm_words *words, cm_error *err, const char *format, ...) CM_PRINTF(3);
