#include "convert/cargo.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/varint.h"
#include "log/exported.h"

#define MOST_COLUMNS (CM_MAX_COLUMNS - CM_EXPORT_FURTHER - 1)

/* Tells apart the columns of one header. Zeroed is ready. */
typedef struct {
    cm_dictionary folded;
    uint64_t *repeats; /* by folded name */
    size_t capacity;
    cm_buffer key;
} key_maker;

static void free_key_maker(key_maker *maker)
{
    cm_dictionary_free(&maker->folded);
    free(maker->repeats);
    cm_buffer_free(&maker->key);
}

static bool make_key(key_maker *maker, cm_text name, cm_error *err)
{
    cm_buffer *key = &maker->key;
    name = cm_text_trim(name);
    key->length = 0;
    if (!cm_buffer_append(key, name.bytes, name.length, err))
        return false;
    for (size_t i = 0; i < key->length; i++)
        key->bytes[i] = (char)tolower((unsigned char)key->bytes[i]);
    size_t known = maker->folded.count;
    uint32_t id = cm_dictionary_add(&maker->folded, cm_buffer_text(key), err);
    if (id == CM_NO_ID || !CM_RESERVE(maker->repeats, maker->capacity, maker->folded.count, err))
        return false;
    maker->repeats[id] = id == known ? 0 : maker->repeats[id] + 1;
    return cm_buffer_append(key, &maker->repeats[id], sizeof *maker->repeats, err);
}

static void add_column(cm_cargo *cargo, cm_text key, cm_text name, bool declared, cm_error *err)
{
    uint32_t column = cm_dictionary_add(&cargo->keys, key, err);
    if (column >= MOST_COLUMNS) {
        cm_error_set(
            err, CM_FAILED,
            "the converted log would have more than the limit of %d columns; name those you need with --keep",
            CM_MAX_COLUMNS);
        return;
    }
    if (column == cargo->names.count)
        cm_header_add(&cargo->names, name, err);
    cargo->declared[column] |= declared;
}

static void add_list(cm_cargo *cargo, cm_text list, cm_error *err)
{
    key_maker maker = {0};
    const char *at = list.bytes;
    bool declared = !cm_varint_take(&at) || cargo->options->keep.count;
    while (at < list.bytes + list.length && cm_ok(err)) {
        cm_text name = cm_counted_take(&at);
        if (make_key(&maker, name, err))
            add_column(cargo, cm_buffer_text(&maker.key), name, declared, err);
    }
    free_key_maker(&maker);
}

bool cm_cargo_prepare(cm_cargo *cargo, cm_error *err)
{
    if (cargo->declared)
        return cm_ok(err);
    cargo->declared = cm_allocate(MOST_COLUMNS, sizeof *cargo->declared, err);
    for (size_t list = 0; list < cargo->survey->further.count && cm_ok(err); list++)
        add_list(cargo, cm_dictionary_text(&cargo->survey->further, list), err);
    cargo->sources = cm_allocate(cargo->names.count, sizeof *cargo->sources, err);
    return cm_ok(err);
}

static bool take_source(cm_cargo *cargo, key_maker *maker, const cm_layout *layout, uint32_t source,
                        cm_error *err)
{
    char room[24];
    if (!make_key(maker, cm_further_name(layout, source, room), err))
        return false;
    uint32_t column = cm_dictionary_find(&cargo->keys, cm_buffer_text(&maker->key));
    if (column == CM_NO_ID)
        return cm_fail(err, "%s changed while it was being read", layout->source->input.path);
    cargo->sources[column] = source;
    return true;
}

static bool enter(void *context, const cm_layout *layout, cm_rows *rows, cm_error *err)
{
    cm_cargo *cargo = context;
    if (!cm_cargo_prepare(cargo, err))
        return false;
    for (size_t column = 0; column < cargo->names.count; column++)
        cargo->sources[column] = CM_NO_ID;
    cm_further further = {0};
    key_maker maker = {0};
    bool fine = cm_further_find(&further, layout, cargo->options, err);
    for (size_t i = 0; fine && i < further.count; i++)
        fine = take_source(cargo, &maker, layout, further.columns[i], err) &&
               cm_rows_use(rows, further.columns[i], err);
    free_key_maker(&maker);
    free(further.columns);
    return fine;
}

static bool describe(void *context, const cm_rows *rows, size_t row, cm_detail *detail, cm_error *err)
{
    cm_cargo *cargo = context;
    cargo->payload.length = 0;
    for (const uint32_t *source = cargo->sources; source < cargo->sources + cargo->names.count; source++)
        if (!cm_counted_append(&cargo->payload,
                               *source == CM_NO_ID ? (cm_text){0} : rows->columns[*source][row], err))
            return false;
    detail->payload = cm_buffer_text(&cargo->payload);
    return true;
}

cm_annotator cm_cargo_annotator(cm_cargo *cargo)
{
    return (cm_annotator){cargo, enter, describe};
}

void cm_cargo_free(cm_cargo *cargo)
{
    cm_header_free(&cargo->names);
    free(cargo->declared);
    cm_dictionary_free(&cargo->keys);
    free(cargo->sources);
    cm_buffer_free(&cargo->payload);
}
