#include "convert/traits.h"

#include <stdlib.h>

#include "base/take.h"

#include "time/parse.h"

#define LONGEST_INTEGER 18 /* digits, which fit 64 bits */
#define LONGEST_EXACT 15   /* digits, which fit a double */

bool cm_traits_init(cm_traits *traits, cm_error *err)
{
    traits->columns = cm_allocate(traits->schema->column_count, sizeof *traits->columns, err);
    traits->values = cm_allocate(traits->schema->column_count, sizeof *traits->values, err);
    traits->activities = cm_allocate(traits->schema->activities.count, sizeof *traits->activities, err);
    traits->resources = cm_allocate(traits->schema->resources.count, sizeof *traits->resources, err);
    return cm_ok(err);
}

void cm_traits_free(cm_traits *traits)
{
    for (size_t column = 0; traits->codes && traits->values && column < traits->schema->column_count;
         column++)
        cm_values_free(&traits->values[column]);
    free(traits->values);
    free(traits->columns);
    free(traits->activities);
    free(traits->resources);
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

bool cm_traits_add_cells(cm_traits *traits, cm_text cells, bool are_changes, cm_error *err)
{
    const cm_schema *schema = traits->schema;
    for (const char *at = cells.bytes; at < cells.bytes + cells.length;) {
        const cm_cell cell = cm_cell_take(&at);
        cm_column_traits *column = &traits->columns[cell.column];
        column->varies |= are_changes;
        if (cell.code == CM_CODE_EMPTY || !cm_is_converted(schema, cell.column))
            continue;
        column->filled = true;
        if (traits->types)
            note_type(column, cm_schema_cell(schema, cell));
        if (traits->codes && !cm_values_see(&traits->values[cell.column], schema, cell, err))
            return false;
    }
    return true;
}

static int64_t precision_of(const cm_time *times, size_t count, int64_t least)
{
    for (size_t i = 0; least == 0 && i < count; i++)
        least = times[i] % CM_SECOND != 0;
    for (size_t i = 0; least == 1 && i < count; i++)
        least += times[i] % 1000 != 0;
    return least;
}

static void note_ends(cm_traits *traits, const cm_block *block)
{
    const cm_time *starts = block->starts, *ends = block->ends;
    bool takes_time = ends[0] != starts[0];
    bool ordered = !block->opens && starts[0] == traits->last.start && ends[0] < traits->last.end;
    for (size_t i = 1; i < block->count; i++) {
        takes_time |= ends[i] != starts[i];
        ordered |=
            (block->cases[i] == block->cases[i - 1]) & (starts[i] == starts[i - 1]) & (ends[i] < ends[i - 1]);
    }
    traits->log.takes_time |= takes_time;
    traits->log.ordered |= ordered;
    traits->log.precision = precision_of(ends, block->count, traits->log.precision);
    traits->last = cm_block_event(block, block->count - 1);
}

void cm_traits_add_events(cm_traits *traits, const cm_block *block)
{
    traits->log.precision = precision_of(block->starts, block->count, traits->log.precision);
    if (block->parts & CM_HAS_ENDS)
        note_ends(traits, block);
    for (size_t i = 0; i < block->count; i++)
        traits->activities[block->activities[i]] = traits->resources[block->resources[i]] = true;
}

bool cm_traits_merge(cm_traits *traits, const cm_team *team, cm_error *err)
{
    cm_team_most(team, (int64_t *)&traits->log, sizeof traits->log / sizeof(int64_t));
    cm_team_most(team, (int64_t *)traits->columns,
                 traits->schema->column_count * (sizeof *traits->columns / sizeof(int64_t)));
    cm_team_most(team, traits->activities, traits->schema->activities.count);
    cm_team_most(team, traits->resources, traits->schema->resources.count);
    for (uint32_t column = 0; traits->codes && column < traits->schema->column_count; column++)
        if (cm_is_converted(traits->schema, column) &&
            !cm_values_merge(&traits->values[column], traits->schema, column, team, err))
            return false;
    return true;
}
