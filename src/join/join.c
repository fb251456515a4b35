#include "join/join.h"

#include <stdlib.h>

#include "base/dictionary.h"
#include "base/padded.h"
#include "base/utf8.h"
#include "base/varint.h"
#include "options/words.h"

_Static_assert(CM_BATCH_ROWS <= CM_INDEX_BATCH, "a batch of rows is looked up in one call");

static bool split_keys(cm_join *join, const cm_words *on, cm_error *err)
{
    for (size_t i = 0; i < on->count && cm_ok(err); i++) {
        const char *sign = strchr(on->items[i], '=');
        if (cm_words_add_text(&join->log_columns, (cm_text){on->items[i], (size_t)(sign - on->items[i])},
                              err))
            cm_words_add(&join->key_columns, sign + 1, err);
    }
    return cm_ok(err);
}

static bool answers_to(cm_text header, const char *name)
{
    return cm_text_same_name(header, cm_text_of(name));
}

/* A position depends on each file's own columns, so it may mean any. */
static bool is_wanted(const cm_added_columns *added, size_t column, const cm_words *wanted)
{
    for (size_t i = 0; wanted && i < wanted->count; i++)
        if (answers_to(cm_header_name(&added->names, column), wanted->items[i]) ||
            answers_to(cm_header_name(&added->full_names, column), wanted->items[i]) ||
            !wanted->items[i][strspn(wanted->items[i], "0123456789")])
            return true;
    return !wanted;
}

static bool repeats_log_column(const cm_join *join, size_t column)
{
    for (size_t part = 0; part < join->table.keys.count; part++)
        if (join->table.keys.columns[part] == column &&
            answers_to(cm_header_name(&join->table.header, column), join->log_columns.items[part]))
            return true;
    return false;
}

static bool add_columns(cm_join *join, const cm_words *wanted, cm_added_columns *added, cm_error *err)
{
    cm_join_table *table = &join->table;
    const char *file = basename(cm_join_table_path(table));
    cm_buffer full = {0};
    join->first_added = added->names.count;
    join->added = cm_allocate(table->header.count, sizeof *join->added, err);
    join->cells = cm_allocate(table->header.count, sizeof(cm_text *), err);
    for (size_t column = 0; column < table->header.count && cm_ok(err); column++) {
        cm_text name = cm_header_name(&table->header, column);
        const bool is_left_out =
            repeats_log_column(join, column) || (!wanted && cm_join_table_has_lists(table, column));
        join->added[column] = is_left_out ? CM_NO_ID : (uint32_t)added->names.count;
        full.length = 0;
        if (join->added[column] != CM_NO_ID &&
            cm_append_as_utf8(&full, (cm_text){file, strcspn(file, ".")}, err) &&
            cm_buffer_append(&full, ".", 1, err) && cm_buffer_append(&full, name.bytes, name.length, err) &&
            cm_header_add(&added->names, name, err) &&
            cm_header_add(&added->full_names, cm_buffer_text(&full), err))
            table->kept[column] = is_wanted(added, join->added[column], wanted);
    }
    cm_buffer_free(&full);
    return cm_ok(err);
}

bool cm_join_open(cm_join *join, cm_workspace space, const cm_options *options, const cm_join_option *option,
                  const cm_words *names, const cm_words *wanted, cm_added_columns *added, cm_error *err)
{
    split_keys(join, &option->on, err);
    if (!cm_team_agree(space.team, err) || !cm_join_table_open(&join->table, space, options, "--join",
                                                               option->file, &join->key_columns, names, err))
        return false;
    join->table.whole_rows = true;
    add_columns(join, wanted, added, err);
    return cm_team_agree(space.team, err);
}

void cm_join_free(cm_join *join)
{
    cm_words_free(&join->log_columns);
    cm_words_free(&join->key_columns);
    cm_join_table_free(&join->table);
    cm_lookup_free(&join->lookup);
    cm_keys_free(&join->keys);
    free(join->added);
    free(join->cells);
    *join = (cm_join){0};
}

bool cm_join_enter(cm_join *join, const cm_source *source, cm_rows *rows, cm_error *err)
{
    const size_t own = source->header.count;
    cm_header before = source->widened;
    before.count = own + join->first_added;
    join->keys.count = join->log_columns.count;
    for (size_t part = 0; part < join->keys.count; part++)
        if (!cm_column_find(&before, join->log_columns.items[part], "--on", source->input.path,
                            &join->keys.columns[part], err) ||
            !cm_rows_use(rows, join->keys.columns[part], err))
            return false;
    join->cell_count = 0;
    for (size_t column = 0; column < join->table.header.count; column++) {
        cm_text *cells = join->added[column] == CM_NO_ID ? NULL : rows->columns[own + join->added[column]];
        if (join->table.kept[column])
            join->cells[join->cell_count++] = cells;
        else if (cells)
            return cm_fail(err, "column %s of %s is in use, but was not loaded",
                           cm_show(cm_header_name(&join->table.header, column)).text,
                           cm_join_table_path(&join->table));
    }
    return true;
}

static bool is_bad(const cm_join *join, const cm_rows *rows, size_t row)
{
    bool bad = !rows->all_whole && rows->shapes[row] != CM_ROW_WHOLE;
    for (size_t part = 0; !rows->ascii && part < join->keys.count; part++)
        bad |= !cm_padded_is_utf8(rows->columns[join->keys.columns[part]][row]);
    return bad;
}

/* Each value moves on by a cell for each column. */
static void cut_cells(const cm_join *join, cm_text *values, size_t count)
{
    const char *const none = cm_empty_cell().bytes;
    cm_text unused[CM_BATCH_ROWS];
    for (size_t i = 0; i < join->cell_count; i++) {
        cm_text *restrict cells = join->cells[i] ? join->cells[i] : unused;
        for (size_t row = 0; row < count; row++)
            cells[row] = values[row].bytes ? cm_counted_take(&values[row].bytes) : (cm_text){none, 0};
    }
}

static void note_stray(cm_join *join, const cm_rows *rows, const cm_text *values)
{
    const cm_text *cells = rows->columns[join->keys.columns[0]];
    for (size_t row = 0; row < rows->count && !join->stray.text[0]; row++)
        if (!values[row].bytes && cells[row].length && !is_bad(join, rows, row))
            join->stray = cm_show(cells[row]);
}

bool cm_join_fill(cm_join *join, cm_rows *rows, bool inner, uint64_t *unmatched, cm_error *err)
{
    cm_text values[CM_BATCH_ROWS];
    const cm_text *keys = cm_keys_of(&join->keys, rows, err);
    if (!keys)
        return false;
    cm_index_find(&join->lookup.index, keys, rows->count, values);
    cut_cells(join, values, rows->count);
    cm_picks picks;
    size_t kept = 0;
    const bool plain = rows->all_whole && rows->ascii;
    for (size_t row = 0; row < rows->count; row++) {
        picks.rows[kept] = (uint16_t)row;
        kept += (values[row].bytes != NULL) | (!plain && !values[row].bytes && is_bad(join, rows, row));
    }
    picks.count = kept;
    if (kept < rows->count)
        note_stray(join, rows, values);
    *unmatched += rows->count - kept;
    rows->ascii &= join->table.ascii;
    if (inner && kept < rows->count)
        cm_rows_pick(rows, &picks);
    return true;
}
