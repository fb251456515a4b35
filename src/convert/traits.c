#include "convert/traits.h"

#include <stdlib.h>

#include "base/take.h"
#include "base/varint.h"
#include "time/parse.h"

#define LONGEST_INTEGER 18 /* digits, which fit 64 bits */
#define LONGEST_EXACT 15   /* digits, which fit a double */

bool cm_traits_init(cm_traits *traits, cm_error *err)
{
    traits->columns = cm_allocate(traits->schema->column_count, sizeof *traits->columns, err);
    traits->activities = cm_allocate(traits->schema->activities.count, sizeof *traits->activities, err);
    traits->resources = cm_allocate(traits->schema->resources.count, sizeof *traits->resources, err);
    return cm_ok(err);
}

void cm_traits_free(cm_traits *traits)
{
    free(traits->columns);
    free(traits->activities);
    free(traits->resources);
    cm_buffer_free(&traits->first_cells);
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

static void note_cells(cm_traits *traits, cm_text cells)
{
    for (const char *at = cells.bytes; at < cells.bytes + cells.length;) {
        const cm_cell cell = cm_cell_take(&at);
        traits->columns[cell.column].filled = true;
        if (traits->types)
            note_type(&traits->columns[cell.column], cm_schema_cell(traits->schema, cell));
    }
}

/* Past the last cell, it gives one of a column after all others. */
static cm_cell take_cell(cm_text *cells)
{
    const char *at = cells->bytes;
    const cm_cell cell = cells->length ? cm_cell_take(&at) : (cm_cell){.column = CM_NO_ID};
    *cells = (cm_text){at, cells->length - (size_t)(at - cells->bytes)};
    return cell;
}

/* Both lists ascend by column. */
static void note_changes(cm_traits *traits, cm_text first, cm_text later)
{
    for (cm_cell a = take_cell(&first), b = take_cell(&later);
         a.column != CM_NO_ID || b.column != CM_NO_ID;) {
        const uint32_t column = CM_MIN(a.column, b.column);
        traits->columns[column].varies |=
            a.column != b.column ||
            !cm_text_equal(cm_schema_cell(traits->schema, a), cm_schema_cell(traits->schema, b));
        a = a.column == column ? take_cell(&first) : a;
        b = b.column == column ? take_cell(&later) : b;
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

bool cm_traits_add(cm_traits *traits, const cm_block *block, cm_error *err)
{
    for (size_t i = 0; i < block->count; i++) {
        const cm_event event = cm_block_event(block, i);
        const cm_text cells = cm_block_span(block, block->cells[i]);
        const bool opens = cm_block_opens_case(block, i);
        note_event(traits, &event, opens);
        note_cells(traits, cells);
        if (!traits->types)
            continue;
        if (opens)
            traits->first_cells.length = 0;
        if (opens && !cm_buffer_append(&traits->first_cells, cells.bytes, cells.length, err))
            return false;
        note_changes(traits, cm_buffer_text(&traits->first_cells), cells);
    }
    return true;
}

void cm_traits_merge(cm_traits *traits, const cm_team *team)
{
    cm_team_most(team, (int64_t *)&traits->log, sizeof traits->log / sizeof(int64_t));
    cm_team_most(team, (int64_t *)traits->columns,
                 traits->schema->column_count * (sizeof *traits->columns / sizeof(int64_t)));
    cm_team_most(team, traits->activities, traits->schema->activities.count);
    cm_team_most(team, traits->resources, traits->schema->resources.count);
}
