#include "convert/traits.h"

#include <stdlib.h>

#include "base/take.h"
#include "base/varint.h"
#include "time/parse.h"

#define LONGEST_INTEGER 18 /* digits, which fit 64 bits */
#define LONGEST_EXACT 15   /* digits, which fit a double */

bool cm_traits_init(cm_traits *traits, cm_error *err)
{
    traits->columns = cm_allocate(traits->column_count, sizeof *traits->columns, err);
    traits->activities = cm_allocate(traits->activity_count, sizeof *traits->activities, err);
    traits->resources = cm_allocate(traits->resource_count, sizeof *traits->resources, err);
    return cm_ok(err);
}

void cm_traits_free(cm_traits *traits)
{
    free(traits->columns);
    free(traits->activities);
    free(traits->resources);
    cm_buffer_free(&traits->first_payload);
}

static size_t digits_at(cm_text text, size_t begin)
{
    cm_text rest = cm_text_after(text, begin);
    return cm_take_digits(&rest).length;
}

/* Only what another tool would read back unharmed counts as a number: 007 is a name. */
static void note_number(cm_column_traits *column, cm_text cell)
{
    size_t sign = cell.bytes[0] == '-', whole = digits_at(cell, sign), point = sign + whole;
    bool proper = whole == 1 || (whole > 1 && cell.bytes[sign] != '0');
    size_t decimals = point < cell.length && cell.bytes[point] == '.' ? digits_at(cell, point + 1) : 0;
    column->not_integer |= !proper || point < cell.length || whole > LONGEST_INTEGER;
    column->not_number |= !proper || point + decimals + (decimals > 0) < cell.length || whole > LONGEST_EXACT;
}

/* As XML Schema spells it, and with a zone. */
static bool is_date(cm_text cell)
{
    static const char shape[] = "0000-00-00T00:00:00";
    size_t at = 0;
    for (; shape[at]; at++)
        if (at == cell.length || (shape[at] == '0' ? !digits_at(cell, at) : cell.bytes[at] != shape[at]))
            return false;
    if (at < cell.length && cell.bytes[at] == '.')
        at += 1 + digits_at(cell, at + 1);
    cm_text zone = {cell.bytes + at, cell.length - at};
    cm_time time;
    return (cm_text_equal(zone, cm_text_of("Z")) || (zone.length == 6 && zone.bytes[3] == ':')) &&
           cm_time_parse(&(cm_time_rules){0}, cell, &time) == CM_TIME_OK;
}

static void note_type(cm_column_traits *column, cm_text cell)
{
    note_number(column, cell);
    column->not_boolean |=
        !cm_text_equal(cell, cm_text_of("true")) && !cm_text_equal(cell, cm_text_of("false"));
    column->not_date = column->not_date || !is_date(cell);
}

static void note_cells(cm_traits *traits, const char *payload)
{
    const char *first = traits->first_payload.bytes;
    for (cm_column_traits *column = traits->columns; column < traits->columns + traits->column_count;
         column++) {
        cm_text cell = cm_counted_take(&payload);
        column->filled |= cell.length > 0;
        if (!traits->types)
            continue;
        column->varies |= !cm_text_equal(cell, cm_counted_take(&first));
        if (cell.length)
            note_type(column, cell);
    }
}

static int64_t precision_of(cm_time time)
{
    return (time % CM_SECOND != 0) + (time % 1000 != 0);
}

static void note_event(cm_traits *traits, const cm_event *event, bool opens)
{
    cm_log_traits *log = &traits->log;
    int64_t precision = CM_MAX(precision_of(event->start), precision_of(event->end));
    log->precision = CM_MAX(log->precision, precision);
    log->takes_time |= event->end != event->start;
    log->ordered |= !opens && event->start == traits->last.start && event->end < traits->last.end;
    traits->activities[event->activity] = traits->resources[event->resource] = true;
    traits->last = *event;
}

bool cm_traits_add(cm_traits *traits, const cm_case *stretch, cm_error *err)
{
    if (stretch->opens && traits->types) {
        cm_text payload = stretch->details[0].payload;
        traits->first_payload.length = 0;
        if (!cm_buffer_append(&traits->first_payload, payload.bytes, payload.length, err))
            return false;
    }
    for (size_t i = 0; i < stretch->count; i++) {
        note_event(traits, &stretch->events[i], stretch->opens && i == 0);
        note_cells(traits, stretch->details[i].payload.bytes);
    }
    return true;
}

void cm_traits_merge(cm_traits *traits, const cm_team *team)
{
    cm_team_most(team, (int64_t *)&traits->log, sizeof traits->log / sizeof(int64_t));
    cm_team_most(team, (int64_t *)traits->columns,
                 traits->column_count * (sizeof *traits->columns / sizeof(int64_t)));
    cm_team_most(team, traits->activities, traits->activity_count);
    cm_team_most(team, traits->resources, traits->resource_count);
}
