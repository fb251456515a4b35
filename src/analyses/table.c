#include "analyses/table.h"

#include "base/memory.h"
#include "exchange/collect.h"

#include <stdlib.h>

/* An appended row is the length of its texts together, its values, and then those texts. */

/* The fields of both lists, and after them their names. */
static cm_field *copy_fields(const cm_field *first, size_t first_count, const cm_field *second,
                             size_t second_count, cm_error *err)
{
    const size_t count = first_count + second_count;
    size_t size = count * sizeof(cm_field);
    for (size_t i = 0; i < count; i++)
        size += strlen((i < first_count ? first[i] : second[i - first_count]).name) + 1;
    cm_field *fields = cm_allocate(size, 1, err);
    for (size_t i = 0, at = count * sizeof *fields; fields && i < count; i++) {
        fields[i] = i < first_count ? first[i] : second[i - first_count];
        const size_t length = strlen(fields[i].name) + 1;
        fields[i].name = memcpy((char *)fields + at, fields[i].name, length);
        at += length;
    }
    return fields;
}

bool cm_table_init(cm_table *table, const cm_table_form *form, const cm_totals *totals, cm_spool rows,
                   cm_error *err)
{
    *table = (cm_table){.form = *form, .totals = totals, .read_fields = form->field_count, .rows = rows};
    table->form.fields = copy_fields(form->fields, form->field_count, NULL, 0, err);
    return table->form.fields != NULL;
}

bool cm_table_extend(cm_table *table, const cm_field *fields, size_t count, cm_table_extension extension,
                     cm_error *err)
{
    table->extension = extension;
    cm_field *all = copy_fields(table->form.fields, table->form.field_count, fields, count, err);
    if (!all)
        return false;
    free((void *)table->form.fields);
    table->form.fields = all;
    table->form.field_count += count;
    return true;
}

void cm_table_free(cm_table *table)
{
    free((void *)table->form.fields);
    cm_spool_free(&table->rows);
    cm_spool_free(&table->extension.records);
    free(table->extension.data);
    *table = (cm_table){0};
}

static bool has_bytes(const cm_field *field, const cm_value *value)
{
    return !value->is_empty && (field->type == CM_FIELD_TEXT || field->type == CM_FIELD_VARIANT);
}

bool cm_table_append(cm_table *table, const cm_value *row, cm_error *err)
{
    const cm_table_form *form = &table->form;
    uint64_t length = 0;
    for (size_t i = 0; i < form->field_count; i++)
        length += has_bytes(&form->fields[i], &row[i]) ? row[i].text.length : 0;
    bool added = cm_table_append_record(table, &length, sizeof length, err) &&
                 cm_spool_append(&table->rows, row, form->field_count * sizeof *row, err);
    for (size_t i = 0; added && i < form->field_count; i++)
        added = !has_bytes(&form->fields[i], &row[i]) ||
                cm_spool_append(&table->rows, row[i].text.bytes, row[i].text.length, err);
    return added;
}

static bool read_appended(cm_table_cursor *cursor, cm_error *err)
{
    const cm_table_form *form = &cursor->table->form;
    const size_t count = cursor->table->read_fields, size = count * sizeof *cursor->row;
    uint64_t length;
    const char *at = cm_spool_next(&cursor->reader, &length, sizeof length, err)
                         ? cm_spool_take(&cursor->reader, size + length, err)
                         : NULL;
    if (!at)
        return false;
    memcpy(cursor->row, at, size);
    at += size;
    for (size_t i = 0; i < count; i++)
        if (has_bytes(&form->fields[i], &cursor->row[i])) {
            cursor->row[i].text.bytes = at;
            at += cursor->row[i].text.length;
        }
    return true;
}

bool cm_table_finish(cm_table *table, const cm_team *team, cm_error *err)
{
    table->all_rows = table->own_rows;
    cm_team_sum(team, &table->all_rows, 1);
    return cm_team_agree(team, err);
}

bool cm_table_collect(cm_table *table, const cm_team *team, cm_error *err)
{
    if (table->is_collected)
        return cm_team_agree(team, err);
    table->is_collected = true;
    return cm_table_finish(table, team, err) && cm_collect(team, &table->rows, err);
}

cm_table_cursor cm_table_cursor_new(const cm_table *table, cm_error *err)
{
    return (cm_table_cursor){table, cm_allocate(table->form.field_count, sizeof(cm_value), err),
                             .reader = {.spool = &table->rows},
                             .further = {.spool = &table->extension.records}};
}

void cm_table_cursor_free(cm_table_cursor *cursor)
{
    free(cursor->row);
    cm_spool_reader_free(&cursor->reader);
    cm_spool_reader_free(&cursor->further);
}

bool cm_table_next(cm_table_cursor *cursor, cm_error *err)
{
    const cm_table *table = cursor->table;
    if (!cm_ok(err) || cursor->index == (table->is_collected ? table->all_rows : table->own_rows))
        return false;
    cursor->index++;
    if (!(table->form.read ? table->form.read : read_appended)(cursor, err))
        return false;
    if (table->extension.fill && !table->extension.fill(cursor, cursor->row + table->read_fields, err))
        return false;
    for (size_t i = 0; !table->totals->timed && i < table->form.field_count; i++)
        cursor->row[i].is_empty |=
            table->form.fields[i].type == CM_FIELD_SECONDS || table->form.fields[i].type == CM_FIELD_TIME;
    return true;
}
