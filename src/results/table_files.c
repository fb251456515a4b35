/* The tables of an answer, as CSV. A long one is spelled and written by all ranks, each its own part. */
#include "base/memory.h"
#include "base/number.h"
#include "base/padded.h"
#include "files/shared_file.h"
#include "formats/csv/writer.h"
#include "results/results.h"
#include "time/format.h"

#include <stdio.h>
#include <stdlib.h>

#define LEAST_SHARED_ROWS 20000
#define PIECE (128 * CM_KIB)
#define SHORT_CELL (CM_NUMBER_SIZE + CM_ISO_TIME_SIZE + 1) /* any number, or a short name, with its comma */
#define SHORT_NAME ((size_t)CM_PADDING)
#define KNOWN_FRACTION_BITS 8

_Static_assert(SHORT_NAME < SHORT_CELL, "which is all the room that a cell is sure of");

/* A long table has mostly the same few, since they come from small counts. */
typedef struct {
    double value;
    size_t length;
    char text[CM_NUMBER_SIZE];
} known_fraction;

typedef struct {
    const cm_table *table;
    cm_guard guard;
    uint64_t *guarded_cells;
    cm_buffer text;
    cm_writer *alone; /* the text goes to one of these */
    cm_shared_file *together;
    cm_error *err;
    cm_text *short_names[2]; /* of activities and resources; empty for those that are long or need quotes */
    cm_dictionary spellings; /* of activities, in a variant */
    known_fraction fractions[1 << KNOWN_FRACTION_BITS];
} speller;

static void pass_on(speller *s)
{
    if (s->alone)
        cm_writer_put(s->alone, cm_buffer_text(&s->text));
    else
        cm_shared_file_add(s->together, cm_buffer_text(&s->text), s->err);
    s->text.length = 0;
}

static void put_string(speller *s, const char *string)
{
    cm_buffer_append(&s->text, string, strlen(string), s->err);
}

static void prepare(speller *s, cm_field_type type)
{
    const cm_nodes *nodes = cm_table_nodes(s->table, type);
    cm_text **short_names = &s->short_names[type == CM_FIELD_RESOURCE];
    for (size_t id = 0; type == CM_FIELD_VARIANT && id < nodes->count; id++)
        cm_csv_add_spelling(&s->spellings, nodes->names[id], s->err);
    if ((type != CM_FIELD_ACTIVITY && type != CM_FIELD_RESOURCE) || *short_names)
        return;
    *short_names = cm_allocate(nodes->count, sizeof **short_names, s->err);
    for (size_t id = 0; *short_names && id < nodes->count; id++)
        if (nodes->names[id].length <= SHORT_NAME && cm_csv_is_plain(nodes->names[id]))
            (*short_names)[id] = nodes->names[id];
}

static void put_header(speller *s)
{
    const cm_table_form *form = &s->table->form;
    for (size_t i = 0; i < form->field_count; i++) {
        cm_csv_append_field(&s->text, cm_text_of(form->fields[i].name), s->guard, s->guarded_cells, s->err);
        put_string(s, i + 1 < form->field_count ? "," : "\n");
    }
}

/* A JSON array in one cell. */
static void put_variant(speller *s, cm_text ids)
{
    put_string(s, "\"[");
    for (size_t at = 0; at < ids.length && cm_ok(s->err); at += sizeof(uint32_t)) {
        const cm_text name = cm_dictionary_text(&s->spellings, cm_load32(ids.bytes + at));
        put_string(s, at ? "," : "");
        cm_buffer_append(&s->text, name.bytes, name.length, s->err);
        if (s->text.length >= PIECE)
            pass_on(s);
    }
    put_string(s, "]\"");
}

static size_t spell_fraction(speller *s, double value, char *to)
{
    known_fraction *known =
        &s->fractions[cm_load64(&value) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - KNOWN_FRACTION_BITS)];
    if (known->length == 0 || known->value != value) {
        known->value = value;
        known->length = cm_format_fraction(value, known->text);
    }
    memcpy(to, known->text, sizeof known->text);
    return known->length;
}

static size_t spell_number(speller *s, cm_field_type type, const cm_value *value, char *to)
{
    if (type == CM_FIELD_COUNT)
        return cm_format_count(value->count, to);
    if (type == CM_FIELD_FRACTION)
        return spell_fraction(s, value->fraction, to);
    if (type == CM_FIELD_TIME)
        return cm_time_format(value->time, to);
    const size_t sign = value->microseconds < 0;
    *to = '-';
    return sign + cm_format_seconds((cm_sum)(sign ? -value->microseconds : value->microseconds), to + sign);
}

/* Returns the byte after the cell, or NULL if it is not short. */
static char *spell_short(speller *s, cm_field_type type, const cm_value *value, char *to)
{
    if (value->is_empty)
        return to;
    if (type == CM_FIELD_TEXT || type == CM_FIELD_VARIANT)
        return NULL;
    if (type != CM_FIELD_ACTIVITY && type != CM_FIELD_RESOURCE)
        return to + spell_number(s, type, value, to);
    const cm_text name = s->short_names[type == CM_FIELD_RESOURCE][value->id];
    return name.length ? cm_padded_copy(to, name) : NULL;
}

static void put_long(speller *s, cm_field_type type, const cm_value *value)
{
    if (type == CM_FIELD_VARIANT)
        put_variant(s, value->text);
    else
        cm_csv_append_field(
            &s->text, type == CM_FIELD_TEXT ? value->text : cm_table_nodes(s->table, type)->names[value->id],
            s->guard, s->guarded_cells, s->err);
}

/* The end of the text, with room for a row of short cells. NULL on failure. */
static char *room_for_row(speller *s)
{
    return cm_buffer_reserve(&s->text, s->table->form.field_count * SHORT_CELL, s->err)
               ? s->text.bytes + s->text.length
               : NULL;
}

static void put_row(speller *s, const cm_value *row)
{
    const cm_field *field = s->table->form.fields, *const end = field + s->table->form.field_count;
    char *at = room_for_row(s);
    for (; at && field < end; field++, row++) {
        char *after = spell_short(s, field->type, row, at);
        if (CM_UNLIKELY(!after)) {
            s->text.length = (size_t)(at - s->text.bytes);
            put_long(s, field->type, row);
            if (!(after = room_for_row(s)))
                return;
        }
        *after = field + 1 < end ? ',' : '\n';
        at = after + 1;
    }
    if (at)
        s->text.length = (size_t)(at - s->text.bytes);
}

static void put_rows(speller *s, uint64_t count)
{
    const cm_table_form *form = &s->table->form;
    for (size_t i = 0; i < form->field_count; i++)
        prepare(s, form->fields[i].type);
    cm_table_cursor cursor = cm_table_cursor_new(s->table, s->err);
    while (cursor.index < count && cm_table_next(&cursor, s->err)) {
        put_row(s, cursor.row);
        if (s->text.length >= PIECE)
            pass_on(s);
    }
    pass_on(s);
    cm_table_cursor_free(&cursor);
    cm_buffer_free(&s->text);
    free(s->short_names[0]);
    free(s->short_names[1]);
    cm_dictionary_free(&s->spellings);
}

static void write_alone(speller *s, cm_output *output, const char *name)
{
    cm_writer file = cm_writer_open(output, name, s->err);
    s->alone = &file;
    s->guarded_cells = &output->guarded_cells;
    put_header(s);
    put_rows(s, s->table->all_rows);
    cm_writer_close(&file);
}

static void write_together(speller *s, const cm_answer *answer, cm_output *output, const char *name)
{
    cm_shared_file file;
    s->together = &file;
    s->guarded_cells = &file.guarded_cells;
    if (cm_shared_file_open_in(&file, cm_workspace_part(answer->space, 3), answer->findings.options, output,
                               name, s->err)) {
        if (answer->space.team->rank == 0)
            put_header(s);
        put_rows(s, s->table->own_rows);
    }
    cm_shared_file_close(&file, NULL, s->err);
}

static void write_table(cm_output *output, const cm_answer *answer, cm_table *table, cm_error *err)
{
    const cm_team *team = answer->space.team;
    speller s = {.table = table,
                 .guard = answer->findings.options->raw_text ? CM_GUARD_NOTHING : CM_GUARD_FORMULAS,
                 .err = err};
    char name[64];
    snprintf(name, sizeof name, "tables/%s.csv", table->form.name);
    if (team->size > 1 && table->all_rows >= LEAST_SHARED_ROWS)
        write_together(&s, answer, output, name);
    else if ((table->is_collected || cm_table_collect(table, team, err)) && team->rank == 0 && cm_ok(err))
        write_alone(&s, output, name);
}

bool cm_write_tables(cm_output *output, cm_answer *answer, cm_error *err)
{
    for (size_t i = 0; i < answer->table_count; i++)
        write_table(output, answer, &answer->tables[i], err);
    return cm_team_agree(answer->space.team, err);
}
