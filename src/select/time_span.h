/* The times that a pair of options such as --since and --until gives. */
#pragma once

#include "time/parse.h"

/* [since, until) */
typedef struct {
    cm_time since, until;
} cm_time_span;

/* `options` are the names of the two. A text that is NULL leaves its side open. */
bool cm_time_span_read(cm_time_span *span, const char *const options[2], const char *since, const char *until,
                       const cm_time_rules *rules, cm_error *err);
