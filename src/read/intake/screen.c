#include "read/intake/screen.h"

#include <stdio.h>

#include "base/decimal.h"
#include "base/padded.h"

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
    if (rows->shapes[row] == CM_ROW_LONG)
        return cm_fail(
            reason,
            "the row has %u fields, but the header has %zu; a value that holds the delimiter needs quotes",
            width, own_count);
    const uint32_t *missing = rows->used;
    while (*missing < width)
        missing++;
    return cm_fail(
        reason,
        "the row ends after %u of %zu fields, before column %s; a value that holds a line end needs quotes",
        width, own_count, cm_show(cm_header_name(header, *missing)).text);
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
    if (cell.length == 0 || cm_decimal_rank(cell, &rank))
        return true;
    explain(s, "column %s holds %s, but --order needs a number",
            cm_show(cm_layout_name(s->layout, CM_ROLE_ORDER, 0)).text, cm_show(cell).text);
    return false;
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
        return CM_ROW_NOT_UTF8;
    if (!cm_screen_shape(s.layout->header, s.layout->source->header.count, rows, row, reason) ||
        !is_filled(&s, CM_ROLE_CASE, fields->cases[row]) ||
        !is_filled(&s, CM_ROLE_ACTIVITY, fields->activities[row]) || !has_order_number(&s))
        return CM_ROW_BAD;
    return judge_times(&s);
}
