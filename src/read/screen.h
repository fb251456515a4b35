/* Judges one row, and says in the user's words what is wrong with it. */
#pragma once

#include "read/fields.h"

typedef enum {
    CM_ROW_GOOD,
    CM_ROW_EITHER_ORDER, /* good once the order of day and month is known */
    CM_ROW_SHOWS_DAY_FIRST,
    CM_ROW_SHOWS_MONTH_FIRST,
    CM_ROW_BAD,         /* --on-error skip may leave it out */
    CM_ROW_OTHER_ORDER, /* its date contradicts the order in effect */
    CM_ROW_NOT_UTF8,
} cm_row_verdict;

/* `fields` must have read the batch. Unless the row is good, `reason` gets a clause that names the column and
 * the value, and for a fault what to try. */
cm_row_verdict cm_screen_row(const cm_fields *fields, const cm_rows *rows, size_t row,
                             const cm_time_rules *rules, cm_error *reason);
