/* The hours of the week in which time counts, by the wall clock. */
#pragma once

#include "base/buffer.h"

#define CM_DAY_MINUTES 1440
#define CM_WEEK_MINUTES 10080

/* By minute, from Monday 00:00. Zeroed is none. */
typedef struct {
    bool counts[CM_WEEK_MINUTES];
} cm_hours;

/* Adds a value of --hours, such as "Mon-Fri 09:00-17:00". A wrong one is wrong usage. */
bool cm_hours_add(cm_hours *hours, const char *written, cm_error *err);

/* Appends them for people: "Mon-Thu 09:00-12:30, 13:30-17:00; Fri 09:00-12:30". A night is cut at midnight.
 */
bool cm_hours_describe(const cm_hours *hours, cm_buffer *text, cm_error *err);
