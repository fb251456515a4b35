/* Writes CSV as RFC 4180 quotes it, with LF line ends, and keeps spreadsheets from running users' text. */
#pragma once

#include "base/dictionary.h"
#include "files/writer.h"
#include "log/event.h"

typedef enum {
    CM_GUARD_NOTHING,   /* --raw-text */
    CM_GUARD_FORMULAS,  /* tables */
    CM_GUARD_REVERSIBLY /* converted logs: see base/formula.h */
} cm_guard;

/* Appends one field, without a delimiter, in quotes where a reader needs them. Counts it in `guarded` if it
 * gets a leading '. */
bool cm_csv_append_field(cm_buffer *buffer, cm_text text, cm_guard guard, uint64_t *guarded, cm_error *err);

/* Whether that would append the text as it is, under any guard. */
bool cm_csv_is_plain(cm_text text);

/* Adds to `spellings` a name as it stands in a quoted cell of JSON, where it is a string. */
void cm_csv_add_spelling(cm_dictionary *spellings, cm_text name, cm_error *err);

/* Opens a table and writes its header, which has no line end. End it with cm_writer_close. */
cm_writer cm_csv_open(cm_output *output, const char *name, const char *header, cm_error *err);

/* Each of these adds a cell to the row, and a comma that cm_csv_end_row takes back. */
void cm_csv_text(cm_writer *table, cm_text text);
void cm_csv_count(cm_writer *table, uint64_t count);
void cm_csv_fraction(cm_writer *table, double value);
void cm_csv_seconds(cm_writer *table, cm_sum microseconds);
void cm_csv_empty(cm_writer *table);

void cm_csv_end_row(cm_writer *table);

/* In a log without times, durations are empty. */
static inline void cm_csv_seconds_if(cm_writer *table, bool timed, cm_sum microseconds)
{
    if (timed)
        cm_csv_seconds(table, microseconds);
    else
        cm_csv_empty(table);
}
