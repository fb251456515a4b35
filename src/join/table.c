#include "join/table.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/padded.h"
#include "base/varint.h"
#include "files/listing.h"
#include "formats/table.h"
#include "scan/screen.h"

#define LARGEST_CHUNK (2 * CM_MIB)

static bool has_same_header(const cm_join_table *table, const cm_header *header)
{
    bool same = header->count == table->header.count;
    for (size_t column = 0; same && column < header->count; column++)
        same = cm_text_same_name(cm_header_name(header, column), cm_header_name(&table->header, column));
    return same;
}

/* From the first file that has one: Spark writes empty parts too. */
static void take_header(cm_join_table *table, cm_error *err)
{
    for (size_t file = 0; file < table->file.paths.count && cm_ok(err); file++) {
        cm_input input = cm_files_input(&table->file, file);
        if (!cm_format_of(&input)->table)
            cm_error_set(err, CM_FAILED, "%s takes a table, such as one CSV file, but %s is %s",
                         table->option, input.path, cm_format_of(&input)->name);
        cm_source *source =
            cm_ok(err) && !table->header.count ? cm_source_open(&input, &table->options, NULL, err) : NULL;
        for (size_t column = 0; source && column < source->header.count; column++)
            cm_header_add(&table->header, cm_header_name(&source->header, column), err);
        if (source && source->holds_lists && source->header.count &&
            (table->holds_lists = cm_allocate(source->header.count, sizeof(bool), err)))
            memcpy(table->holds_lists, source->holds_lists, source->header.count * sizeof(bool));
        if (source)
            snprintf(table->dialect, sizeof table->dialect, "%s", source->dialect);
        cm_source_close(source);
    }
}

static bool read_header(cm_join_table *table, const cm_words *keys, cm_error *err)
{
    const char *path = cm_join_table_path(table);
    take_header(table, err);
    if (!cm_ok(err) || table->header.count == 0)
        return cm_fail(err, "%s is empty, but %s needs a table with a header", path, table->option);
    if (keys->count > CM_MAX_KEY_COLUMNS)
        return cm_fail_usage(err, "a key can have %d columns at most", CM_MAX_KEY_COLUMNS);
    for (; table->keys.count < keys->count && cm_ok(err); table->keys.count++)
        cm_column_find(&table->header, keys->items[table->keys.count], "--on", path,
                       &table->keys.columns[table->keys.count], err);
    table->kept = cm_allocate(table->header.count, sizeof *table->kept, err);
    return cm_ok(err);
}

bool cm_join_table_open(cm_join_table *table, cm_workspace space, const cm_options *options,
                        const char *option, char *path, const cm_words *keys, const cm_words *names,
                        cm_error *err)
{
    *table = (cm_join_table){.team = space.team,
                             .path = path,
                             .option = option,
                             .options = {.case_columns = *names,
                                         .table_keys = keys->count ? *keys : *names,
                                         .sheets = options->sheets,
                                         .recursive = options->recursive,
                                         .no_time = true,
                                         .encoding = options->encoding,
                                         .max_record = options->max_record,
                                         .parser = options->parser,
                                         .chunk = options->chunk}};
    if (space.team->rank == 0 && cm_argument_is_pipe(path))
        cm_error_set(err, CM_FAILED, "%s is a pipe, but %s needs a file; save its content in one", path,
                     option);
    if (!cm_team_agree(space.team, err) || !cm_files_find(space, &(cm_words){&path, 1}, &table->options,
                                                          (cm_partition_filter){0}, &table->file, err))
        return false;
    read_header(table, keys, err);
    return cm_team_agree(space.team, err);
}

void cm_join_table_free(cm_join_table *table)
{
    cm_files_free(&table->file);
    cm_header_free(&table->header);
    cm_keys_free(&table->keys);
    free(table->kept);
    free(table->holds_lists);
    *table = (cm_join_table){0};
}

typedef struct {
    cm_join_table *table;
    cm_lookup *lookup; /* or NULL, to fail at the first row of `blamed` */
    cm_text blamed;
    cm_round_watcher watcher;
    cm_rows *rows;
    size_t width;   /* that a row needs */
    bool *digested; /* by column */
    bool digests;
    cm_buffer pairs; /* of the slice */
    uint64_t pair_count;
} loader;

static bool is_key(const cm_join_table *table, size_t column)
{
    for (size_t part = 0; part < table->keys.count; part++)
        if (table->keys.columns[part] == column)
            return true;
    return false;
}

static cm_rows *enter(void *context, const cm_source *source, cm_error *err)
{
    loader *l = context;
    const cm_join_table *table = l->table;
    if (!has_same_header(table, &source->header))
        cm_error_set(err, CM_FAILED,
                     "%s has other columns than the first file of its table; %s needs the same in each, in "
                     "the same order",
                     source->input.path, table->option);
    return cm_ok(err) ? l->rows : NULL;
}

static bool use_columns(loader *l, cm_error *err)
{
    const cm_join_table *table = l->table;
    l->rows = cm_rows_new(table->header.count, err);
    l->digested = cm_allocate(table->header.count, sizeof *l->digested, err);
    for (size_t column = 0; cm_ok(err) && column < table->header.count; column++) {
        bool needed = table->kept[column] || is_key(table, column);
        l->width = needed ? column + 1 : l->width;
        l->digests |= l->digested[column] =
            !needed && table->whole_rows && !cm_join_table_has_lists(table, column);
        if (needed || l->digested[column])
            cm_rows_use(l->rows, column, err);
    }
    return cm_ok(err);
}

static bool check_row(loader *l, const cm_rows *rows, size_t row, cm_error *err)
{
    const cm_header *header = &l->table->header;
    for (size_t i = 0; !rows->ascii && i < rows->used_count; i++) {
        uint32_t column = rows->used[i];
        if (!l->digested[column] && !cm_screen_encoding(header, rows, column, row, err))
            return false;
    }
    bool harmless = !rows->all_whole && rows->shapes[row] == CM_ROW_SHORT && rows->widths[row] >= l->width;
    return harmless || cm_screen_shape(header, header->count, rows, row, err);
}

static bool add_row(loader *l, const cm_rows *rows, size_t row, cm_text key, cm_error *err)
{
    size_t room = CM_PAIR_HEAD + key.length + sizeof(uint64_t);
    for (size_t i = 0; i < rows->used_count; i++)
        room += CM_VARINT_SIZE + rows->columns[rows->used[i]][row].length;
    if (!cm_buffer_reserve(&l->pairs, room, err))
        return false;
    char *head = l->pairs.bytes + l->pairs.length, *value = cm_padded_copy(head + CM_PAIR_HEAD, key);
    char *at = value;
    uint64_t digest = 0;
    for (size_t i = 0; i < rows->used_count; i++) {
        cm_text cell = rows->columns[rows->used[i]][row];
        if (l->table->kept[rows->used[i]])
            at = cm_padded_copy(cm_varint_put(at, cell.length), cell);
        else if (l->digested[rows->used[i]])
            digest = cm_hash_seeded(cell, digest);
    }
    cm_store64(at, digest);
    at += l->digests ? sizeof digest : 0;
    cm_store32(head, (uint32_t)key.length);
    cm_store32(head + 4, (uint32_t)(at - value));
    l->pairs.length += (size_t)(at - head);
    l->pair_count++;
    return true;
}

static bool blame(const cm_join_table *table, const cm_rows *rows, size_t row, cm_error *err)
{
    cm_buffer key = {0};
    for (size_t part = 0; part < table->keys.count; part++) {
        uint32_t column = table->keys.columns[part];
        cm_buffer_print(&key, err, "%s%s is %s", part ? " and " : "",
                        cm_show(cm_header_name(&table->header, column)).text,
                        cm_show(rows->columns[column][row]).text);
    }
    cm_error_set(
        err, CM_FAILED,
        "%s here and in a later row that is different, but %s needs one row for each key; remove one%s",
        key.bytes ? key.bytes : "", table->option,
        table->whole_rows ? ", or add the column that tells them apart with another --on" : "");
    cm_buffer_free(&key);
    return false;
}

static bool take(void *context, cm_rows *rows, cm_row_fault *fault, cm_error *err)
{
    loader *l = context;
    const cm_text *keys = cm_keys_of(&l->table->keys, rows, err);
    l->table->ascii &= rows->ascii;
    for (size_t row = 0; keys && row < rows->count; row++) {
        if (!((rows->ascii && rows->all_whole) || check_row(l, rows, row, err)) ||
            (!l->lookup && cm_text_equal(keys[row], l->blamed) && !blame(l->table, rows, row, err))) {
            fault->line = rows->lines[row];
            return false;
        }
        if (l->lookup && keys[row].length && !add_row(l, rows, row, keys[row], err))
            return false;
    }
    return keys != NULL;
}

static void forget(void *context)
{
    loader *l = context;
    l->pairs.length = l->pair_count = 0;
}

static bool commit(void *context, uint64_t first_line, cm_error *err)
{
    loader *l = context;
    (void)first_line;
    if (l->pair_count && cm_ok(err))
        cm_lookup_add(l->lookup, cm_buffer_text(&l->pairs), l->pair_count, err);
    forget(l);
    return cm_team_agree(l->table->team, err);
}

static bool read_all(loader *l, size_t memory, cm_error *err)
{
    cm_join_table *table = l->table;
    uint64_t chunk =
        CM_CLAMP(memory / 32, CM_KIB, table->options.chunk ? table->options.chunk : LARGEST_CHUNK);
    cm_rounds_plan plan = {.team = table->team,
                           .files = &table->file,
                           .options = &table->options,
                           .chunk = chunk,
                           .consumer = {l, enter, take, forget, commit, NULL}};
    cm_rounds rounds;
    use_columns(l, err);
    if (cm_rounds_init(&rounds, plan, err))
        cm_rounds_run(&rounds, l->watcher, err);
    cm_rounds_free(&rounds);
    cm_rows_free(l->rows);
    free(l->digested);
    cm_buffer_free(&l->pairs);
    return cm_ok(err);
}

bool cm_join_table_load(cm_join_table *table, cm_lookup *lookup, cm_round_watcher watcher, cm_error *err)
{
    table->ascii = true;
    if (!read_all(&(loader){.table = table, .lookup = lookup, .watcher = watcher}, lookup->space.memory, err))
        return false;
    int64_t high = !table->ascii;
    cm_team_most(table->team, &high, 1);
    table->ascii = !high;
    return true;
}

bool cm_join_table_check(cm_join_table *table, const cm_lookup *lookup, cm_error *err)
{
    if (lookup->conflict.length == 0)
        return true;
    read_all(&(loader){.table = table, .blamed = cm_buffer_text(&lookup->conflict)}, lookup->space.memory,
             err);
    return cm_fail(err, "%s has changed while it was read", cm_join_table_path(table));
}
