/* An analysis's answer in words: one sentence, and then what could mislead. The closing summary prints them,
 * and the view leads with them. For rank 0 only. */
#pragma once

#include "analyses/analysis.h"
#include "base/number.h"

/* The figures of a group with fewer cases say little, and the user is told so. */
#define CM_FEW_CASES 10

/* Begin with the first three members. A failure stays in `err`. */
typedef struct {
    cm_answer *answer;
    const char *label; /* "Milestone:" */
    cm_error *err;
    json_t *sentences; /* for the caller to put into a section */
} cm_headline;

void cm_say(cm_headline *headline, const char *format, ...) CM_PRINTF(2);

/* "3.2 days". Working time is never told in days, which could mean 8 hours or 24. */
cm_figure cm_show_span(const cm_options *options, cm_sum microseconds);

/* "1 case" or "1,200 cases". */
cm_figure cm_show_cases(uint64_t count);

/* "12.3%", and never 0% or 100% unless that is exact. */
cm_figure cm_show_share(uint64_t part, uint64_t whole);
