/* Judges one row, and says in the user's words what is wrong with it. */
#pragma once

#include "scan/fields.h"

typedef enum {
    CM_ROW_GOOD,
    CM_ROW_EITHER_ORDER, /* good once the order of day and month is known */
    CM_ROW_SHOWS_DAY_FIRST,
    CM_ROW_SHOWS_MONTH_FIRST,
    CM_ROW_BAD,         /* --on-error skip may leave it out */
    CM_ROW_OTHER_ORDER, /* its date contradicts the order in effect */
    CM_ROW_FATAL,       /* other rows would be misread too */
} cm_row_verdict;

/* These fail with a reason as below for a cell that is not UTF-8, and for a row that is not whole. The file
 * has the first `own_count` of the header's columns. */
bool cm_screen_encoding(const cm_header *header, const cm_rows *rows, size_t column, size_t row,
                        cm_error *reason);
bool cm_screen_shape(const cm_header *header, size_t own_count, const cm_rows *rows, size_t row,
                     cm_error *reason);

/* `fields` must have read the batch. Unless the row is good, `reason` gets a clause that names the column and
 * the value, and for a fault what to try. */
cm_row_verdict cm_screen_row(const cm_fields *fields, const cm_rows *rows, size_t row,
                             const cm_time_rules *rules, cm_error *reason);
