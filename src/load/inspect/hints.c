#include "load/inspect/hints.h"

#include <ctype.h>

#include "base/json.h"
#include "base/notify.h"
#include "formats/columns/column_names.h"
#include "load/inspect/preview.h"
#include "log/transition.h"
#include "time/parse.h"

typedef struct {
    const cm_layout *layout;
    const json_t *rows;
    size_t count;
} sample;

static cm_text cell_at(const sample *s, size_t row, size_t column)
{
    const json_t *cell = json_array_get(json_array_get(s->rows, row), column);
    return cell ? cm_json_as_text(cell) : cm_empty_cell();
}

static bool has_role(const sample *s, cm_role role)
{
    return cm_layout_role(s->layout, role)->count > 0;
}

static cm_name_reading name_of(const sample *s, size_t column)
{
    return cm_name_read(cm_header_name(s->layout->header, column));
}

static bool holds_transitions(const sample *s, size_t column)
{
    size_t starts = 0;
    for (size_t row = 0; row < s->count; row++) {
        cm_transition_kind kind = cm_transition_kind_of(cell_at(s, row, column));
        if (kind == CM_KIND_OTHER)
            return false;
        starts += kind == CM_KIND_START;
    }
    return starts > 0 && !has_role(s, CM_ROLE_LIFECYCLE);
}

/* Six digits alone may be any number. SAP has UTIME, UZEIT, ERZET and CPUTM. */
static bool is_named_like_a_clock(const sample *s, size_t column)
{
    static const char *const parts[] = {"tim", "zeit", "zet", "putm", "uhr", "hour", "hora", "heure"};
    cm_name_reading name = name_of(s, column);
    for (size_t i = 0; i < CM_COUNT_OF(parts); i++)
        if (strstr(name.plain, parts[i]))
            return true;
    return false;
}

/* A clock is read only beside a date that has none of its own. */
static bool holds_clocks(const sample *s, size_t column)
{
    const cm_role_columns *time = cm_layout_role(s->layout, CM_ROLE_TIME);
    size_t clocks = 0;
    for (size_t row = 0; time->count == 1 && row < s->count; row++) {
        cm_text date = cell_at(s, row, time->columns[0]), clock = cell_at(s, row, column);
        if (cm_time_parse_split(&(cm_time_rules){0}, date, clock, &(cm_time){0}) == CM_TIME_UNREADABLE)
            return false;
        clocks += date.length && clock.length &&
                  (memchr(clock.bytes, ':', clock.length) || is_named_like_a_clock(s, column));
    }
    return clocks > 0;
}

static bool holds_ends(const sample *s, size_t column)
{
    cm_name_reading name = name_of(s, column);
    if (!name.match || name.meaning != CM_MEANS_END || has_role(s, CM_ROLE_END_TIME) ||
        !cm_layout_role(s->layout, CM_ROLE_TIME)->guessed)
        return false;
    for (size_t row = 0; row < s->count; row++)
        if (cm_time_parse(&(cm_time_rules){0}, cell_at(s, row, column), &(cm_time){0}) < CM_TIME_EMPTY)
            return true;
    return false;
}

static bool is_unused(const cm_layout *layout, size_t column)
{
    for (cm_role role = 0; role < CM_ROLE_COUNT; role++)
        if (cm_columns_play(&layout->columns, role, column))
            return false;
    return true;
}

void cm_hint_at_unused_columns(const cm_layout *layout, const json_t *first_rows, json_t *hints)
{
    static const struct {
        bool (*fits)(const sample *s, size_t column);
        const char *content, *advice;
    } suspicions[] = {
        {holds_transitions, "lifecycle transitions", "name it with --lifecycle-column"},
        {holds_clocks, "the time of day, which the dates lack", "give --time twice, the date column first"},
        {holds_ends, "the end of each event", "name it with --end-time"},
    };
    const sample s = {layout, first_rows, json_array_size(first_rows)};
    const size_t width = layout->columns.exported ? 0 : json_array_size(json_array_get(first_rows, 0));
    for (size_t i = 0; i < CM_COUNT_OF(suspicions); i++) {
        size_t column = 0;
        while (column < width && !(is_unused(layout, column) && suspicions[i].fits(&s, column)))
            column++;
        if (column < width)
            json_array_append_new(hints, json_sprintf("column %s seems to hold %s; if it does, %s",
                                                      cm_show(cm_header_name(layout->header, column)).text,
                                                      suspicions[i].content, suspicions[i].advice));
    }
}

bool cm_id_looks_rounded(cm_text id)
{
    return id.length >= 7 && isdigit((unsigned char)id.bytes[0]) &&
           (id.bytes[1] == '.' || id.bytes[1] == ',') && memcmp(id.bytes + id.length - 4, "E+", 2) == 0;
}

static void hint_at_rounded_id(const sample *s, json_t *hints)
{
    for (size_t row = 0; row < s->count; row++) {
        cm_text id = cell_at(s, row, cm_layout_role(s->layout, CM_ROLE_CASE)->columns[0]);
        if (cm_id_looks_rounded(id)) {
            json_array_append_new(hints, json_sprintf("%s" CM_ROUNDED_ID_HINT, cm_show(id).text));
            return;
        }
    }
}

void cm_warn_of_first_rows(cm_source *source, const cm_layout *layout, const cm_observer *observer,
                           cm_error *err)
{
    json_t *rows = cm_preview_rows(source, err), *hints = json_array();
    cm_hint_at_unused_columns(layout, rows, hints);
    hint_at_rounded_id(&(sample){layout, rows, json_array_size(rows)}, hints);
    for (size_t i = 0; i < json_array_size(hints); i++)
        cm_notify(observer, "warning: %s: %s", source->input.path,
                  json_string_value(json_array_get(hints, i)));
    json_decref(hints);
    json_decref(rows);
}
