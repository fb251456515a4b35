#include "formats/csv/writer.h"

#include "base/formula.h"
#include "base/number.h"
#include "files/escape.h"
#include "formats/signature.h"

/* Readers trim the blanks around a field that has no quotes, and drop a byte order mark before a row. */
static bool needs_quotes(cm_text text)
{
    static const bool special[256] = {[','] = true, ['"'] = true, ['\r'] = true, ['\n'] = true};
    bool found = cm_text_trim(text).length != text.length || cm_text_starts_with(text, CM_UTF8_BOM);
    for (size_t i = 0; i < text.length; i++)
        found |= special[(uint8_t)text.bytes[i]];
    return found;
}

bool cm_csv_is_plain(cm_text text)
{
    return !needs_quotes(text) && !cm_is_formula_behind_guards(text);
}

bool cm_csv_append_field(cm_buffer *buffer, cm_text text, cm_guard guard, uint64_t *guarded, cm_error *err)
{
    bool guards = guard == CM_GUARD_FORMULAS
                      ? cm_is_formula(text)
                      : guard == CM_GUARD_REVERSIBLY && cm_is_formula_behind_guards(text);
    bool quotes = needs_quotes(text);
    if (!guards && !quotes)
        return cm_buffer_append(buffer, text.bytes, text.length, err);
    if (!cm_buffer_reserve(buffer, 2 * text.length + 3, err))
        return false;
    char *to = buffer->bytes + buffer->length;
    if (quotes)
        *to++ = '"';
    if (guards)
        *to++ = '\'';
    for (size_t i = 0; i < text.length; i++)
        if ((*to++ = text.bytes[i]) == '"')
            *to++ = '"';
    if (quotes)
        *to++ = '"';
    buffer->length = (size_t)(to - buffer->bytes);
    *guarded += guards;
    return true;
}

void cm_csv_add_spelling(cm_dictionary *spellings, cm_text name, cm_error *err)
{
    cm_buffer json = {0}, field = {0};
    uint64_t guarded = 0;
    if (cm_buffer_append(&json, "\"", 1, err) && cm_escape_json(&json, name, err) &&
        cm_buffer_append(&json, "\"", 1, err) &&
        cm_csv_append_field(&field, cm_buffer_text(&json), CM_GUARD_NOTHING, &guarded, err))
        cm_dictionary_add(spellings, (cm_text){field.bytes + 1, field.length - 2}, err);
    cm_buffer_free(&json);
    cm_buffer_free(&field);
}

cm_writer cm_csv_open(cm_output *output, const char *name, const char *header, cm_error *err)
{
    cm_writer table = cm_writer_open(output, name, err);
    cm_buffer_print(&table.pending, err, "%s\n", header);
    return table;
}

static void add_cell(cm_writer *table, char *cell, size_t length)
{
    cell[length] = ',';
    cm_buffer_append(&table->pending, cell, length + 1, table->err);
}

void cm_csv_empty(cm_writer *table)
{
    cm_buffer_append(&table->pending, ",", 1, table->err);
}

void cm_csv_text(cm_writer *table, cm_text text)
{
    cm_guard guard = table->output->options->raw_text ? CM_GUARD_NOTHING : CM_GUARD_FORMULAS;
    cm_csv_append_field(&table->pending, text, guard, &table->output->guarded_cells, table->err);
    cm_csv_empty(table);
}

void cm_csv_count(cm_writer *table, uint64_t count)
{
    char cell[CM_NUMBER_SIZE];
    add_cell(table, cell, cm_format_count(count, cell));
}

void cm_csv_fraction(cm_writer *table, double value)
{
    char cell[CM_NUMBER_SIZE];
    add_cell(table, cell, cm_format_fraction(value, cell));
}

void cm_csv_seconds(cm_writer *table, cm_sum microseconds)
{
    char cell[CM_NUMBER_SIZE];
    add_cell(table, cell, cm_format_seconds(microseconds, cell));
}

void cm_csv_end_row(cm_writer *table)
{
    if (table->pending.length)
        table->pending.bytes[table->pending.length - 1] = '\n';
    cm_writer_drain(table);
}
