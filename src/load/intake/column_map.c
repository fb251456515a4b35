#include "load/intake/column_map.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/varint.h"
#include "formats/columns/further.h"
#include "log/exported.h"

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

static void add_further(cm_column_map *map, cm_text list, cm_error *err)
{
    key_maker maker = {0};
    const char *at = list.bytes;
    const bool declared = !cm_varint_take(&at) || map->options->keep.count;
    while (at < list.bytes + list.length && cm_ok(err)) {
        const cm_text name = cm_counted_take(&at);
        const uint32_t column = make_key(&maker, name, err)
                                    ? cm_dictionary_add(&map->keys, cm_buffer_text(&maker.key), err)
                                    : CM_NO_ID;
        if (column == map->schema->column_count)
            cm_schema_add(map->schema, name, err);
        if (cm_ok(err))
            map->schema->columns[column].declared |= declared;
    }
    free_key_maker(&maker);
}

bool cm_column_map_init(cm_column_map *map, const cm_survey *survey, cm_error *err)
{
    cm_schema *schema = map->schema;
    for (size_t list = 0; list < survey->further.count && cm_ok(err); list++)
        add_further(map, cm_dictionary_text(&survey->further, list), err);
    schema->further_count = schema->column_count;
    for (size_t i = 0; i < map->projection->named_count && cm_ok(err); i++)
        if (cm_schema_add(schema, cm_text_of(map->projection->named[i].name), err) != CM_NO_ID)
            cm_schema_decode(schema, schema->column_count - 1);
    schema->named_end = schema->column_count;
    const bool has_instances = survey->has[CM_ROLE_INSTANCE] && survey->has[CM_ROLE_LIFECYCLE];
    schema->instance = has_instances ? cm_schema_add(schema, cm_text_of("concept:instance"), err) : CM_NO_ID;
    schema->suspensions = CM_NO_ID;
    return survey->has[CM_ROLE_SUSPENDED] ? cm_schema_add_suspensions(schema, err) : cm_ok(err);
}

void cm_column_map_free(cm_column_map *map)
{
    cm_dictionary_free(&map->keys);
}

static bool add_place(cm_column_places *places, cm_column_place place, cm_error *err)
{
    if (!CM_RESERVE(places->items, places->capacity, places->count + 1, err))
        return false;
    places->items[places->count++] = place;
    return true;
}

static void find_further(const cm_column_map *map, const cm_layout *layout, cm_column_places *places,
                         cm_error *err)
{
    cm_further further = {0};
    key_maker maker = {0};
    char room[24];
    cm_further_find(&further, layout, map->options, err);
    for (size_t i = 0; i < further.count && cm_ok(err) &&
                       make_key(&maker, cm_further_name(layout, further.columns[i], room), err);
         i++) {
        const uint32_t column = cm_dictionary_find(&map->keys, cm_buffer_text(&maker.key));
        if (column == CM_NO_ID)
            cm_error_set(err, CM_FAILED, "%s changed while it was being read", layout->source->input.path);
        else
            add_place(places, (cm_column_place){column, further.columns[i], CM_CODE_EMPTY}, err);
    }
    free_key_maker(&maker);
    free(further.columns);
    if (places->count)
        qsort(places->items, places->count, sizeof *places->items, cm_compare_ids);
}

static bool find_named(const cm_column_map *map, const cm_layout *layout, uint32_t index,
                       cm_column_places *places, cm_error *err)
{
    const cm_column_request *request = &map->projection->named[index];
    uint32_t source;
    if (!cm_column_find(layout->header, request->name, request->option, layout->source->input.path, &source,
                        err))
        return false;
    const uint32_t code = cm_layout_is(layout, CM_ROLE_ACTIVITY, source)   ? CM_CODE_ITS_ACTIVITY
                          : cm_layout_is(layout, CM_ROLE_RESOURCE, source) ? CM_CODE_ITS_RESOURCE
                                                                           : CM_CODE_EMPTY;
    return add_place(places, (cm_column_place){map->schema->further_count + index, source, code}, err);
}

static bool find_role(const cm_layout *layout, cm_role role, uint32_t column, cm_column_places *places,
                      cm_error *err)
{
    const cm_role_columns *sources = cm_layout_role(layout, role);
    return column == CM_NO_ID || sources->count == 0 ||
           add_place(places, (cm_column_place){column, sources->columns[0], CM_CODE_EMPTY}, err);
}

bool cm_column_map_find(const cm_column_map *map, const cm_layout *layout, cm_column_places *places,
                        cm_error *err)
{
    places->count = 0;
    if (map->schema->further_count)
        find_further(map, layout, places, err);
    for (uint32_t i = 0; i < map->projection->named_count && cm_ok(err); i++)
        find_named(map, layout, i, places, err);
    return cm_ok(err) && find_role(layout, CM_ROLE_INSTANCE, map->schema->instance, places, err) &&
           find_role(layout, CM_ROLE_SUSPENDED, map->schema->suspensions, places, err);
}
