/* The times when an event's work rested, as the text of a cell: ISO 8601 intervals with blanks between them,
 * such as 2024-01-20T10:00:00Z/2024-01-22T08:00:00Z. */
#pragma once

#include "base/buffer.h"
#include "log/event.h"

typedef struct {
    cm_time from, to;
} cm_interval;

bool cm_suspension_append(cm_buffer *text, cm_interval rest, cm_error *err);

/* Takes the first interval off a text. False if the text is empty, or does not start with one. */
bool cm_suspension_take(cm_text *text, cm_interval *rest);

/* Whether a text is nothing but intervals in ascending order. */
bool cm_suspensions_are_sound(cm_text text);
