#include "scan/screen.h"

#include <ctype.h>
#include <stdio.h>

#include "base/decimal.h"
#include "base/padded.h"
#include "log/suspensions.h"

#define MOST_NAMES_COMPARED 256 /* which bounds the work on a bad row */

typedef struct {
    const cm_fields *fields;
    const cm_layout *layout;
    const cm_rows *rows;
    size_t row;
    const cm_time_rules *rules;
    cm_error *reason;
} suspect;

#define explain(s, ...) cm_error_set((s)->reason, CM_FAILED, __VA_ARGS__)

static cm_text cell_of(const suspect *s, cm_role role, size_t part)
{
    return s->rows->columns[cm_layout_role(s->layout, role)->columns[part]][s->row];
}

bool cm_screen_encoding(const cm_header *header, const cm_rows *rows, size_t column, size_t row,
                        cm_error *reason)
{
    cm_text cell = rows->columns[column][row];
    return cm_padded_is_utf8(cell) ||
           cm_fail(reason,
                   "column %s holds %s, which is not UTF-8; name the file's encoding, such as --encoding "
                   "windows-1252",
                   cm_show(cm_header_name(header, column)).text, cm_show(cell).text);
}

static bool is_utf8(const suspect *s)
{
    for (size_t i = 0; i < s->rows->used_count; i++)
        if (!cm_screen_encoding(s->layout->header, s->rows, s->rows->used[i], s->row, s->reason))
            return false;
    return true;
}

bool cm_screen_shape(const cm_header *header, size_t own_count, const cm_rows *rows, size_t row,
                     cm_error *reason)
{
    if (rows->all_whole || rows->shapes[row] == CM_ROW_WHOLE)
        return true;
    uint32_t width = rows->widths[row];
    if (rows->shapes[row] == CM_ROW_MALFORMED)
        return cm_fail(reason, "the line is not one whole JSON object; it goes wrong by byte %u", width + 1);
    if (rows->shapes[row] == CM_ROW_HAS_LIST)
        return cm_fail(reason,
                       "column %s holds a list or an object, but a cell can have only one value; export the "
                       "value that you need under a key of its own",
                       cm_show(cm_header_name(header, width)).text);
    if (rows->shapes[row] == CM_ROW_HAS_FORMULA)
        return cm_fail(reason,
                       "column %s has a formula without a stored value; open the workbook in a spreadsheet "
                       "program, and save it",
                       cm_show(cm_header_name(header, width)).text);
    if (rows->shapes[row] == CM_ROW_LONG)
        return cm_fail(
            reason,
            "the row has %u fields, but the header has %zu; a value that holds the delimiter needs quotes",
            width, own_count);
    const uint32_t *missing = rows->used;
    while (*missing < width)
        missing++;
    return cm_fail(reason, "the row ends after %u of %zu fields, before column %s; %s", width, own_count,
                   cm_show(cm_header_name(header, *missing)).text,
                   width == 1
                       ? "it may be a footer or a note, have another delimiter, or be the rest of a value "
                         "that holds a line end and needs quotes"
                       : "a value that holds a line end needs quotes");
}

static bool is_filled(const suspect *s, cm_role role, cm_text value)
{
    if (value.length == 0)
        explain(s, "column %s is empty, but every event needs its %s",
                cm_show(cm_layout_name(s->layout, role, 0)).text, cm_role_option(role));
    return value.length > 0;
}

static bool has_order_number(const suspect *s)
{
    if (!cm_layout_role(s->layout, CM_ROLE_ORDER)->count)
        return true;
    cm_text cell = cell_of(s, CM_ROLE_ORDER, 0);
    cm_sum rank;
    bool ambiguous = cm_decimal_is_ambiguous(cell);
    if (cell.length == 0 || (cm_decimal_rank(cell, &rank) && !ambiguous))
        return true;
    explain(s, "column %s holds %s, but --order needs a number%s",
            cm_show(cm_layout_name(s->layout, CM_ROLE_ORDER, 0)).text, cm_show(cell).text,
            ambiguous ? " whose comma cannot be a thousands separator" : "");
    return false;
}

static bool has_sound_suspensions(const suspect *s)
{
    return !cm_layout_role(s->layout, CM_ROLE_SUSPENDED)->count ||
           cm_suspensions_are_sound(cell_of(s, CM_ROLE_SUSPENDED, 0)) ||
           cm_fail(s->reason,
                   "column %s holds %s, but needs intervals in ascending order, such as "
                   "2024-01-20T10:00:00Z/2024-01-22T08:00:00Z",
                   cm_show(cm_layout_name(s->layout, CM_ROLE_SUSPENDED, 0)).text,
                   cm_show(cell_of(s, CM_ROLE_SUSPENDED, 0)).text);
}

static bool is_name_of(const cm_header *header, size_t column, cm_text cell)
{
    return cm_text_equal_folded(cell, cm_text_trim(cm_header_name(header, column)));
}

/* Without a header, the columns' names are numbers, which any cell may be. */
static bool is_column_name(const cm_header *header, cm_text cell)
{
    bool is_word = cell.length && !isdigit((unsigned char)cell.bytes[0]);
    for (size_t column = 0; is_word && column < CM_MIN(header->count, MOST_NAMES_COMPARED); column++)
        if (is_name_of(header, column, cell))
            return true;
    return false;
}

/* Where files have been pasted together, the rows after a header in another order would be misread. */
static bool is_no_other_header(const suspect *s)
{
    const cm_header *header = &s->layout->source->header;
    size_t own = cm_rows_used_below(s->rows, header->count), names = 0, moved = 0, others = 0;
    for (const uint32_t *column = s->rows->used; column < s->rows->used + own && others < 2; column++) {
        cm_text cell = s->rows->columns[*column][s->row];
        bool is_name = is_column_name(header, cell);
        names += is_name;
        moved += is_name && !is_name_of(header, *column, cell);
        others += !is_name;
    }
    if (names < 2 || others >= 2 || !moved)
        return true;
    cm_error_clear(s->reason);
    return cm_fail(s->reason, "this looks like a second header, with its columns in other places; split the "
                              "file here, and give both parts");
}

static cm_row_verdict verdict_of_time(cm_time_verdict verdict)
{
    static const cm_row_verdict verdicts[] = {[CM_TIME_OK] = CM_ROW_GOOD,
                                              [CM_TIME_EITHER_ORDER] = CM_ROW_EITHER_ORDER,
                                              [CM_TIME_ONLY_DAY_FIRST] = CM_ROW_SHOWS_DAY_FIRST,
                                              [CM_TIME_ONLY_MONTH_FIRST] = CM_ROW_SHOWS_MONTH_FIRST,
                                              [CM_TIME_OTHER_ORDER] = CM_ROW_OTHER_ORDER,
                                              [CM_TIME_EMPTY] = CM_ROW_BAD,
                                              [CM_TIME_UNREADABLE] = CM_ROW_BAD};
    return verdicts[verdict];
}

static void explain_time(const suspect *s, cm_role role, cm_time_verdict verdict)
{
    char joined[128], columns[2 * sizeof(cm_shown) + 32];
    cm_text value = cell_of(s, role, 0);
    cm_shown name = cm_show(cm_layout_name(s->layout, role, 0));
    snprintf(columns, sizeof columns, "column %s holds", name.text);
    if (cm_layout_role(s->layout, role)->count > 1) {
        cm_text clock = cell_of(s, role, 1);
        snprintf(joined, sizeof joined, "%.*s %.*s", (int)CM_MIN(value.length, 60), value.bytes,
                 (int)CM_MIN(clock.length, 60), clock.bytes);
        value = cm_text_of(joined);
        snprintf(columns, sizeof columns, "columns %s and %s hold", name.text,
                 cm_show(cm_layout_name(s->layout, role, 1)).text);
    }
    bool day_first = s->rules->day_order == CM_DAY_FIRST;
    if (verdict == CM_TIME_EMPTY)
        is_filled(s, role, (cm_text){0});
    else if (verdict == CM_TIME_UNREADABLE)
        explain(s, "%s %s, which is not a time; %s", columns, cm_show(value).text,
                cm_time_advice(s->rules, value));
    else if (verdict == CM_TIME_OTHER_ORDER)
        explain(s, "%s %s, which is a date only with the %s first", columns, cm_show(value).text,
                day_first ? "month" : "day");
    else
        explain(s, "%s %s", columns, cm_show(value).text);
}

/* The graver of the start's and the end's verdicts. */
static cm_row_verdict judge_times(const suspect *s)
{
    cm_time_verdict start = s->fields->start.verdicts[s->row], end = s->fields->end.verdicts[s->row];
    bool blame_end = verdict_of_time(end) > verdict_of_time(start);
    cm_time_verdict verdict = blame_end ? end : start;
    if (verdict != CM_TIME_OK)
        explain_time(s, blame_end ? CM_ROLE_END_TIME : CM_ROLE_TIME, verdict);
    return verdict_of_time(verdict);
}

cm_row_verdict cm_screen_row(const cm_fields *fields, const cm_rows *rows, size_t row,
                             const cm_time_rules *rules, cm_error *reason)
{
    const suspect s = {fields, fields->layout, rows, row, rules, reason};
    cm_error_clear(reason);
    if (!is_utf8(&s))
        return CM_ROW_FATAL;
    bool sound = cm_screen_shape(s.layout->header, s.layout->source->header.count, rows, row, reason) &&
                 is_filled(&s, CM_ROLE_CASE, fields->cases[row]) &&
                 is_filled(&s, CM_ROLE_ACTIVITY, fields->activities[row]) && has_order_number(&s) &&
                 has_sound_suspensions(&s);
    cm_row_verdict verdict = sound ? judge_times(&s) : CM_ROW_BAD;
    return verdict != CM_ROW_BAD || is_no_other_header(&s) ? verdict : CM_ROW_FATAL;
}
