#include "scan/fields.h"

#include "base/decimal.h"
#include "base/padded.h"
#include "log/suspensions.h"
#include "log/trace_label.h"

/* 9999-12-30: an end from here on may be the placeholder 9999-12-31, in whatever zone. */
#define NEAR_END_OF_TIME (INT64_C(2932895) * CM_DAY)

/* How many columns of text play a role. */
static size_t parts_of(const cm_layout *layout, cm_role role)
{
    bool is_time = role == CM_ROLE_TIME || role == CM_ROLE_END_TIME;
    return is_time && cm_layout_has_times(layout, role) ? 0 : cm_layout_role(layout, role)->count;
}

static bool enter_times(cm_parsed_times *field, size_t parts, const cm_time_rules *rules, cm_error *err)
{
    cm_time_column_free(field->parser);
    *field = (cm_parsed_times){.parser = parts ? cm_time_column_new(rules, cm_kernel_best(), err) : NULL};
    return cm_ok(err);
}

bool cm_fields_enter(cm_fields *fields, const cm_layout *layout, const cm_time_rules *rules, cm_rows *rows,
                     cm_error *err)
{
    fields->layout = layout;
    for (size_t row = 0; row < CM_BATCH_ROWS; row++)
        fields->blanks[row] = cm_empty_cell();
    for (cm_role role = 0; role < CM_ROLE_COUNT; role++)
        for (size_t part = 0; part < parts_of(layout, role); part++)
            if (!cm_rows_use(rows, cm_layout_role(layout, role)->columns[part], err))
                return false;
    for (cm_role role = CM_ROLE_TIME; role <= CM_ROLE_END_TIME; role++)
        if (cm_layout_has_times(layout, role) &&
            !cm_rows_use_times(rows, cm_layout_role(layout, role)->columns[0], err))
            return false;
    const cm_time_rules iso = {.zone = rules->zone, .day_order = rules->day_order};
    rules = layout->iso_times ? &iso : rules;
    cm_time_rules own = *rules;
    own.date_cells = layout->source->date_cells;
    return enter_times(&fields->start, parts_of(layout, CM_ROLE_TIME), &own, err) &&
           enter_times(&fields->end, parts_of(layout, CM_ROLE_END_TIME), &own, err);
}

static const cm_text *cells_of(const cm_fields *fields, const cm_rows *rows, cm_role role, size_t part)
{
    const cm_role_columns *columns = cm_layout_role(fields->layout, role);
    return part < columns->count ? rows->columns[columns->columns[part]] : fields->blanks;
}

static char *copy_escaped(char *to, cm_text part)
{
    for (size_t i = 0; i < part.length; i++) {
        if (part.bytes[i] == '|' || part.bytes[i] == '\\')
            *to++ = '\\';
        *to++ = part.bytes[i];
    }
    return to;
}

/* A key whose parts are all empty is empty. */
static const cm_text *join_parts(const cm_fields *fields, const cm_rows *rows, cm_role role,
                                 cm_joined_field *joined, cm_error *err)
{
    size_t parts = cm_layout_role(fields->layout, role)->count, room = 0;
    if (parts == 1)
        return cells_of(fields, rows, role, 0);
    for (size_t part = 0; part < parts; part++)
        for (size_t row = 0; row < rows->count; row++)
            room += 2 * cells_of(fields, rows, role, part)[row].length + 1;
    if (!cm_buffer_reserve(&joined->bytes, room, err))
        return NULL;
    char *at = joined->bytes.bytes;
    for (size_t row = 0; row < rows->count; row++) {
        const char *begin = at;
        for (size_t part = 0; part < parts; part++) {
            cm_text cell = cells_of(fields, rows, role, part)[row];
            at = role == CM_ROLE_CASE ? copy_escaped(at, cell) : cm_padded_copy(at, cell);
            *at++ = role == CM_ROLE_CASE ? '|' : '+';
        }
        size_t length = (size_t)(at - begin);
        joined->texts[row] = (cm_text){begin, length > parts ? length - 1 : 0};
    }
    return joined->texts;
}

static const cm_text *name_traces(cm_fields *fields, const cm_rows *rows, cm_error *err)
{
    cm_joined_field *named = &fields->case_keys;
    if (!cm_buffer_reserve(&named->bytes, CM_BATCH_ROWS * CM_TRACE_LABEL_SIZE, err))
        return NULL;
    for (size_t row = 0; row < rows->count; row++) {
        named->texts[row] = cells_of(fields, rows, CM_ROLE_CASE, 0)[row];
        if (named->texts[row].length == 0)
            named->texts[row] =
                cm_trace_label(cm_position_of(fields->layout->source->input.index, rows->traces[row]),
                               named->bytes.bytes + row * CM_TRACE_LABEL_SIZE);
    }
    return named->texts;
}

static bool copy_times(const cm_time *times, size_t count, cm_parsed_times *field)
{
    bool any_empty = false;
    memcpy(field->values, times, count * sizeof *times);
    for (size_t row = 0; row < count; row++) {
        field->verdicts[row] = times[row] == CM_NO_TIME ? CM_TIME_EMPTY : CM_TIME_OK;
        any_empty |= times[row] == CM_NO_TIME;
    }
    return !any_empty;
}

static bool parse_times(cm_fields *fields, const cm_rows *rows, cm_role role, cm_parsed_times *field)
{
    if (cm_layout_has_times(fields->layout, role))
        return copy_times(rows->forms[cm_layout_role(fields->layout, role)->columns[0]].times, rows->count,
                          field);
    bool split = cm_layout_role(fields->layout, role)->count > 1;
    return !field->parser || cm_time_column_parse(field->parser, cells_of(fields, rows, role, 0),
                                                  split ? cells_of(fields, rows, role, 1) : NULL, rows->count,
                                                  field->values, field->verdicts);
}

/* Whether a row has no time in a column: the cell is empty, or a placeholder. */
static bool is_unset(const cm_fields *fields, const cm_rows *rows, cm_role role, size_t row)
{
    const cm_parsed_times *field = role == CM_ROLE_TIME ? &fields->start : &fields->end;
    const cm_time time = field->values[row];
    if (field->verdicts[row] == CM_TIME_OK &&
        (time <= NEAR_END_OF_TIME || fields->layout->columns.exported != CM_NOT_EXPORTED))
        return false;
    return field->parser ? cm_time_is_placeholder(cells_of(fields, rows, role, 0)[row])
                         : time == CM_NO_TIME || time >= NEAR_END_OF_TIME + CM_DAY / 2;
}

/* A time past the limit makes its difference negative, which sets the top bit. */
static bool none_is_late(const cm_time *times, size_t count)
{
    uint64_t differences = 0;
    for (size_t row = 0; row < count; row++)
        differences |= (uint64_t)NEAR_END_OF_TIME - (uint64_t)times[row];
    return !(differences >> 63);
}

/* A row with only one of its two times is an instant. Returns whether all rows then have both. */
static bool fill_in_times(cm_fields *fields, const cm_rows *rows)
{
    cm_parsed_times *start = &fields->start, *end = &fields->end;
    bool plain = true;
    for (size_t row = 0; row < rows->count; row++) {
        if (is_unset(fields, rows, CM_ROLE_END_TIME, row)) {
            end->values[row] = start->values[row];
            end->verdicts[row] = CM_TIME_OK;
        } else if (is_unset(fields, rows, CM_ROLE_TIME, row)) {
            start->values[row] = end->values[row];
            start->verdicts[row] = CM_TIME_OK;
            fields->no_start++;
        }
        plain &= start->verdicts[row] == CM_TIME_OK && end->verdicts[row] == CM_TIME_OK;
    }
    return plain;
}

static bool read_times(cm_fields *fields, const cm_rows *rows)
{
    const bool has_ends = cm_layout_role(fields->layout, CM_ROLE_END_TIME)->count;
    fields->starts = fields->start.values;
    fields->ends = has_ends ? fields->end.values : fields->starts;
    fields->no_start = 0;
    bool plain = parse_times(fields, rows, CM_ROLE_TIME, &fields->start);
    if (!has_ends)
        return plain;
    plain &= parse_times(fields, rows, CM_ROLE_END_TIME, &fields->end);
    return (plain && none_is_late(fields->starts, rows->count) && none_is_late(fields->ends, rows->count)) ||
           fill_in_times(fields, rows);
}

static bool suspensions_are_sound(const cm_fields *fields, const cm_rows *rows)
{
    bool sound = true;
    for (size_t row = 0; cm_layout_role(fields->layout, CM_ROLE_SUSPENDED)->count && row < rows->count; row++)
        sound &= cm_suspensions_are_sound(cells_of(fields, rows, CM_ROLE_SUSPENDED, 0)[row]);
    return sound;
}

static bool read_orders(cm_fields *fields, const cm_rows *rows)
{
    if (!cm_layout_role(fields->layout, CM_ROLE_ORDER)->count)
        return true;
    const cm_text *cells = cells_of(fields, rows, CM_ROLE_ORDER, 0);
    bool plain = true;
    for (size_t row = 0; row < rows->count; row++) {
        fields->orders[row] = CM_NO_ORDER;
        plain &= cells[row].length == 0 ||
                 (cm_decimal_rank(cells[row], &fields->orders[row]) && !cm_decimal_is_ambiguous(cells[row]));
    }
    return plain;
}

static bool none_is_empty(const cm_text *cells, size_t count)
{
    size_t below_zero = 0;
    for (size_t row = 0; row < count; row++)
        below_zero |= cells[row].length - 1;
    return !(below_zero >> 63);
}

/* A time that is not UTF-8 cannot be read, and a name is checked once, when it is new. */
static bool is_checked_otherwise(const cm_layout *layout, uint32_t column)
{
    static const cm_role roles[] = {CM_ROLE_TIME, CM_ROLE_END_TIME, CM_ROLE_ACTIVITY, CM_ROLE_RESOURCE};
    for (size_t i = 0; i < CM_COUNT_OF(roles); i++)
        if (cm_layout_role(layout, roles[i])->count && cm_layout_role(layout, roles[i])->columns[0] == column)
            return true;
    return false;
}

static bool is_utf8(const cm_layout *layout, const cm_rows *rows)
{
    bool valid = true;
    for (size_t i = 0; !rows->ascii && i < rows->used_count; i++)
        if (!is_checked_otherwise(layout, rows->used[i]))
            for (size_t row = 0; row < rows->count; row++)
                valid &= cm_padded_is_utf8(rows->columns[rows->used[i]][row]);
    return valid;
}

bool cm_fields_read(cm_fields *fields, const cm_rows *rows, bool *plain, cm_error *err)
{
    fields->cases = fields->layout->traced ? name_traces(fields, rows, err)
                                           : join_parts(fields, rows, CM_ROLE_CASE, &fields->case_keys, err);
    fields->activities = join_parts(fields, rows, CM_ROLE_ACTIVITY, &fields->activity_keys, err);
    if (!fields->cases || !fields->activities)
        return false;
    fields->resources = cells_of(fields, rows, CM_ROLE_RESOURCE, 0);
    fields->transitions = cells_of(fields, rows, CM_ROLE_LIFECYCLE, 0);
    fields->instances = cells_of(fields, rows, CM_ROLE_INSTANCE, 0);
    *plain = read_times(fields, rows) && suspensions_are_sound(fields, rows);
    *plain &= read_orders(fields, rows);
    *plain &= rows->all_whole && none_is_empty(fields->cases, rows->count) &&
              none_is_empty(fields->activities, rows->count) && is_utf8(fields->layout, rows);
    return true;
}

void cm_fields_pick(cm_fields *fields, const cm_picks *picks)
{
    if (fields->cases == fields->case_keys.texts)
        CM_PICK(fields->case_keys.texts, picks);
    if (fields->activities == fields->activity_keys.texts)
        CM_PICK(fields->activity_keys.texts, picks);
    CM_PICK(fields->start.values, picks);
    if (fields->ends != fields->starts)
        CM_PICK(fields->end.values, picks);
    if (cm_layout_role(fields->layout, CM_ROLE_ORDER)->count)
        CM_PICK(fields->orders, picks);
}

void cm_fields_free(cm_fields *fields)
{
    cm_time_column_free(fields->start.parser);
    cm_time_column_free(fields->end.parser);
    cm_buffer_free(&fields->case_keys.bytes);
    cm_buffer_free(&fields->activity_keys.bytes);
}
