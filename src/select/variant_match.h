/* --variant: tells whether a case has one of the given sequences of activities. */
#pragma once

#include "log/block.h"
#include "options/options.h"

/* Zeroed is empty. */
typedef struct {
    struct cm_wanted_variant *items;
    size_t count;
} cm_variant_match;

/* Reads the JSON arrays. Release the result with cm_variant_match_free, also after a failure. */
bool cm_variant_match_init(cm_variant_match *match, const cm_words *written, cm_error *err);
void cm_variant_match_free(cm_variant_match *match);

/* Once the log is read. Fails for an activity that it lacks. */
bool cm_variant_match_meet_log(cm_variant_match *match, const cm_numbering *activities, cm_error *err);

/* Must see every stretch of a case, in their order. The answer for its last one counts. */
bool cm_variant_match_watch(cm_variant_match *match, const cm_block *block, size_t index);
