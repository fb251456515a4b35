#include "formats/columns/hints.h"

#include <ctype.h>

#include "base/json.h"
#include "base/notify.h"
#include "formats/columns/column_names.h"
#include "formats/columns/preview.h"
#include "formats/signature.h"
#include "log/transition.h"
#include "time/parse.h"

/* A start may come only after many other transitions, so more rows are looked at than `inspect` shows. */
#define MOST_ROWS 200
#define MOST_CELLS 4096

typedef struct {
    const cm_layout *layout;
    json_t *rows;
    size_t count;
} sample;

static sample take_sample(cm_source *source, const cm_layout *layout, cm_error *err)
{
    json_t *rows =
        cm_preview_rows(source, CM_CLAMP(MOST_CELLS / source->header.count, CM_PREVIEW_ROWS, MOST_ROWS), err);
    return (sample){layout, rows, json_array_size(rows)};
}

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

/* Only standard transitions, with a start; or mostly such, with a completion and something before it. */
static bool holds_transitions(const sample *s, size_t column)
{
    size_t starts = 0, schedules = 0, completions = 0, standard = 0;
    for (size_t row = 0; row < s->count; row++) {
        cm_text cell = cm_text_trim(cell_at(s, row, column));
        starts += cm_transition_kind_of(cell) == CM_KIND_START;
        schedules += cm_text_equal_folded(cell, cm_text_of("schedule"));
        completions += cell.length && cm_transition_kind_of(cell) == CM_KIND_COMPLETION;
        standard += cm_transition_is_standard(cell);
    }
    return !has_role(s, CM_ROLE_LIFECYCLE) &&
           ((starts && standard == s->count) ||
            (starts + schedules && completions && 2 * standard > s->count));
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
    for (size_t row = 0; time->count == 1 && row < CM_MIN(s->count, CM_PREVIEW_ROWS); row++) {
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

static void hint_at_unused_columns(const sample *s, json_t *hints)
{
    static const struct {
        bool (*fits)(const sample *s, size_t column);
        const char *content, *advice;
    } suspicions[] = {
        {holds_transitions, "lifecycle transitions", "name it with --lifecycle-column"},
        {holds_clocks, "the time of day, which the dates lack", "give --time twice, the date column first"},
        {holds_ends, "the end of each event", "name it with --end-time"},
    };
    const cm_layout *layout = s->layout;
    const size_t width = layout->columns.exported ? 0 : json_array_size(json_array_get(s->rows, 0));
    for (size_t i = 0; i < CM_COUNT_OF(suspicions); i++) {
        size_t column = 0;
        while (column < width && !(is_unused(layout, column) && suspicions[i].fits(s, column)))
            column++;
        if (column < width)
            json_array_append_new(hints, json_sprintf("column %s seems to hold %s; if it does, %s",
                                                      cm_show(cm_header_name(layout->header, column)).text,
                                                      suspicions[i].content, suspicions[i].advice));
    }
}

void cm_hint_at_unused_columns(cm_source *source, const cm_layout *layout, json_t *hints, cm_error *err)
{
    sample s = take_sample(source, layout, err);
    hint_at_unused_columns(&s, hints);
    json_decref(s.rows);
}

bool cm_id_looks_rounded(cm_text id)
{
    return id.length >= 7 && isdigit((unsigned char)id.bytes[0]) &&
           (id.bytes[1] == '.' || id.bytes[1] == ',') && memcmp(id.bytes + id.length - 4, "E+", 2) == 0;
}

/* As Python or JSON writes a list or a set of texts. */
static bool id_looks_like_a_list(cm_text id)
{
    return id.length >= 4 && strchr("[{", id.bytes[0]) && strchr("'\"", id.bytes[1]) &&
           strchr("]}", id.bytes[id.length - 1]);
}

static void judge_ids(const sample *s, json_t *hints, cm_error *err)
{
    const uint32_t column = cm_layout_role(s->layout, CM_ROLE_CASE)->columns[0];
    const char *path = s->layout->source->input.path;
    for (size_t row = 0, known = json_array_size(hints); row < s->count && json_array_size(hints) == known;
         row++) {
        cm_text id = cell_at(s, row, column);
        if (cm_id_looks_rounded(id))
            json_array_append_new(hints, json_sprintf("%s" CM_ROUNDED_ID_HINT, cm_show(id).text));
        else if (id_looks_like_a_list(id) && cm_name_is_of_objects(cm_header_name(s->layout->header, column)))
            cm_error_set(err, CM_FAILED,
                         "%s is " CM_OBJECT_CENTRIC ", with lists such as %s for case ids; " CM_FLATTEN, path,
                         cm_show(id).text);
        else if (id_looks_like_a_list(id))
            json_array_append_new(hints, json_sprintf("the case id %s is a list, and is taken as one text; "
                                                      "if the log is object-centric, " CM_FLATTEN,
                                                      cm_show(id).text));
    }
}

void cm_warn_of_first_rows(cm_source *source, const cm_layout *layout, const cm_observer *observer,
                           cm_error *err)
{
    sample s = take_sample(source, layout, err);
    json_t *hints = json_array();
    hint_at_unused_columns(&s, hints);
    judge_ids(&s, hints, err);
    for (size_t i = 0; i < json_array_size(hints); i++)
        cm_notify(observer, "warning: %s: %s", source->input.path,
                  json_string_value(json_array_get(hints, i)));
    json_decref(hints);
    json_decref(s.rows);
}
