#include "formats/parquet/schema.h"

#include <stdlib.h>

#define DEEPEST 100
#define LONGEST_NAME 4096
#define ABSENT (-1)

typedef struct {
    int logical;
    cm_parquet_unit unit;
    bool local, is_unsigned;
} annotation;

typedef struct {
    cm_text name;
    int32_t type, length, repetition, converted, scale;
    uint32_t children;
    annotation annotation;
} element;

static void read_unit(cm_cursor *cursor, annotation *a)
{
    CM_FOR_THRIFT_FIELDS (unit, cursor)
        a->unit = (cm_parquet_unit)unit.id;
}

static void read_logical_type(cm_cursor *cursor, element *e)
{
    annotation *a = &e->annotation;
    CM_FOR_THRIFT_FIELDS (choice, cursor) {
        a->logical = choice.id;
        bool is_time = choice.id == CM_LOGICAL_TIME || choice.id == CM_LOGICAL_TIMESTAMP;
        CM_FOR_THRIFT_FIELDS (field, cm_thrift_struct(&choice))
            if (choice.id == CM_LOGICAL_DECIMAL && field.id == 1) /* scale */
                e->scale = cm_thrift_i32(&field);
            else if (choice.id == CM_LOGICAL_INTEGER && field.id == 2) /* isSigned */
                a->is_unsigned = !cm_thrift_bool(&field);
            else if (is_time && field.id == 1) /* isAdjustedToUTC */
                a->local = !cm_thrift_bool(&field);
            else if (is_time && field.id == 2)
                read_unit(cm_thrift_struct(&field), a);
    }
}

static annotation annotation_of_converted(int32_t converted)
{
    static const annotation annotations[] = {
        [CM_CONVERTED_UTF8] = {.logical = CM_LOGICAL_STRING},
        [CM_CONVERTED_MAP] = {.logical = CM_LOGICAL_MAP},
        [CM_CONVERTED_MAP_KEY_VALUE] = {.logical = CM_LOGICAL_MAP},
        [CM_CONVERTED_LIST] = {.logical = CM_LOGICAL_LIST},
        [CM_CONVERTED_ENUM] = {.logical = CM_LOGICAL_ENUM},
        [CM_CONVERTED_DECIMAL] = {.logical = CM_LOGICAL_DECIMAL},
        [CM_CONVERTED_DATE] = {.logical = CM_LOGICAL_DATE},
        [CM_CONVERTED_TIME_MILLIS] = {.logical = CM_LOGICAL_TIME, .unit = CM_PARQUET_MILLIS},
        [CM_CONVERTED_TIME_MICROS] = {.logical = CM_LOGICAL_TIME, .unit = CM_PARQUET_MICROS},
        [CM_CONVERTED_TIMESTAMP_MILLIS] = {.logical = CM_LOGICAL_TIMESTAMP, .unit = CM_PARQUET_MILLIS},
        [CM_CONVERTED_TIMESTAMP_MICROS] = {.logical = CM_LOGICAL_TIMESTAMP, .unit = CM_PARQUET_MICROS},
        [CM_CONVERTED_UINT32] = {.logical = CM_LOGICAL_INTEGER, .is_unsigned = true},
        [CM_CONVERTED_UINT64] = {.logical = CM_LOGICAL_INTEGER, .is_unsigned = true},
        [CM_CONVERTED_JSON] = {.logical = CM_LOGICAL_JSON},
        [CM_CONVERTED_INTERVAL] = {.logical = CM_LOGICAL_INTERVAL},
    };
    return (uint32_t)converted < CM_COUNT_OF(annotations) ? annotations[converted] : (annotation){0};
}

static element read_element(cm_cursor *cursor)
{
    enum { TYPE = 1, LENGTH, REPETITION, NAME, CHILDREN, CONVERTED, SCALE, LOGICAL = 10 };
    element e = {.type = ABSENT, .converted = ABSENT};
    CM_FOR_THRIFT_FIELDS (field, cursor)
        if (field.id == TYPE)
            e.type = cm_thrift_i32(&field);
        else if (field.id == LENGTH)
            e.length = cm_thrift_i32(&field);
        else if (field.id == REPETITION)
            e.repetition = cm_thrift_i32(&field);
        else if (field.id == NAME)
            e.name = cm_thrift_binary(&field);
        else if (field.id == CHILDREN)
            e.children = cm_thrift_size32(&field);
        else if (field.id == CONVERTED)
            e.converted = cm_thrift_i32(&field);
        else if (field.id == SCALE)
            e.scale = cm_thrift_i32(&field);
        else if (field.id == LOGICAL)
            read_logical_type(cm_thrift_struct(&field), &e);
    if (!e.annotation.logical)
        e.annotation = annotation_of_converted(e.converted);
    return e;
}

/* Here and for bytes, an annotation that is unknown or does not suit the type is passed over. */
static cm_parquet_kind kind_of_integer(const element *e)
{
    const annotation *a = &e->annotation;
    bool has_unit = a->unit >= CM_PARQUET_MILLIS && a->unit <= CM_PARQUET_NANOS;
    if (a->logical == CM_LOGICAL_TIMESTAMP && has_unit && e->type == CM_PARQUET_INT64)
        return CM_HOLDS_TIMESTAMP;
    if (a->logical == CM_LOGICAL_TIME && has_unit)
        return CM_HOLDS_CLOCK;
    if (a->logical == CM_LOGICAL_DATE && e->type == CM_PARQUET_INT32)
        return CM_HOLDS_DATE;
    if (a->logical == CM_LOGICAL_DECIMAL)
        return CM_HOLDS_DECIMAL;
    return a->is_unsigned ? CM_HOLDS_UNSIGNED : CM_HOLDS_INTEGER;
}

static cm_parquet_kind kind_of_bytes(int logical, uint32_t size)
{
    if (logical == CM_LOGICAL_STRING || logical == CM_LOGICAL_ENUM || logical == CM_LOGICAL_JSON)
        return CM_HOLDS_STRING;
    if (logical == CM_LOGICAL_DECIMAL)
        return CM_HOLDS_DECIMAL;
    if (logical == CM_LOGICAL_UUID && size == 16)
        return CM_HOLDS_UUID;
    if (logical == CM_LOGICAL_INTERVAL && size == 12)
        return CM_HOLDS_INTERVAL;
    return logical == CM_LOGICAL_FLOAT16 && size == 2 ? CM_HOLDS_FLOAT : CM_HOLDS_BINARY;
}

/* False if the element makes no sense. */
static bool describe_leaf(const element *e, cm_parquet_field *field)
{
    static const struct {
        uint32_t size;
        cm_parquet_kind kind;
    } types[] = {
        [CM_PARQUET_BOOLEAN] = {0, CM_HOLDS_TRUTH},     [CM_PARQUET_INT32] = {4, CM_HOLDS_INTEGER},
        [CM_PARQUET_INT64] = {8, CM_HOLDS_INTEGER},     [CM_PARQUET_INT96] = {12, CM_HOLDS_TIMESTAMP},
        [CM_PARQUET_FLOAT] = {4, CM_HOLDS_FLOAT},       [CM_PARQUET_DOUBLE] = {8, CM_HOLDS_FLOAT},
        [CM_PARQUET_BYTE_ARRAY] = {0, CM_HOLDS_BINARY}, [CM_PARQUET_FIXED_BYTES] = {0, CM_HOLDS_BINARY}};
    bool fixed = e->type == CM_PARQUET_FIXED_BYTES;
    if ((uint32_t)e->type >= CM_COUNT_OF(types) || (fixed && e->length <= 0))
        return false;
    field->type = (cm_parquet_type)e->type;
    field->size = fixed ? (uint32_t)e->length : types[e->type].size;
    field->kind = types[e->type].kind;
    if (field->kind == CM_HOLDS_INTEGER)
        field->kind = kind_of_integer(e);
    else if (field->kind == CM_HOLDS_BINARY)
        field->kind = kind_of_bytes(e->annotation.logical, field->size);
    field->scale = (uint32_t)e->scale;
    field->unit = e->annotation.unit;
    field->local = field->kind == CM_HOLDS_DATE || (e->annotation.local && e->type == CM_PARQUET_INT64);
    return field->kind != CM_HOLDS_DECIMAL || field->scale <= CM_PARQUET_DECIMAL_DIGITS;
}

/* The elements come depth first, each with the number of its children. */
typedef struct {
    cm_parquet_schema *schema;
    cm_cursor *cursor;
    size_t elements_left;
    cm_buffer name;
    const char *path;
    cm_error *err;
} walk;

static void add_column(walk *w, cm_parquet_field field)
{
    cm_parquet_schema *schema = w->schema;
    if (schema->names.count == CM_MAX_COLUMNS || w->name.length > LONGEST_NAME)
        cm_error_set(w->err, CM_FAILED, "%s has more than %d columns, or a name of more than %d bytes",
                     w->path, CM_MAX_COLUMNS, LONGEST_NAME);
    else if (CM_RESERVE(schema->fields, schema->capacity, schema->names.count + 1, w->err)) {
        schema->fields[schema->names.count] = field;
        cm_header_add(&schema->names, cm_buffer_text(&w->name), w->err);
    }
}

static bool is_list(const element *e)
{
    return e->repetition == CM_PARQUET_REPEATED ||
           (e->children &&
            (e->annotation.logical == CM_LOGICAL_LIST || e->annotation.logical == CM_LOGICAL_MAP));
}

static void walk_children(walk *w, uint32_t count, uint32_t level, int depth, bool in_list)
{
    const size_t prefix = w->name.length;
    for (; count && cm_ok(w->err) && cm_cursor_expect(w->cursor, w->elements_left && depth < DEEPEST);
         count--) {
        element e = read_element(w->cursor);
        w->elements_left--;
        w->name.length = prefix;
        cm_buffer_append(&w->name, ".", depth > 0, w->err);
        cm_buffer_append(&w->name, e.name.bytes, e.name.length, w->err);
        cm_parquet_field field = {.kind = CM_HOLDS_LIST,
                                  .level = level + (e.repetition != CM_PARQUET_REQUIRED),
                                  .leaf = w->schema->leaf_count};
        bool is_leaf = !e.children && e.type != ABSENT;
        if (!in_list && (is_list(&e) || (is_leaf && cm_cursor_expect(w->cursor, describe_leaf(&e, &field)))))
            add_column(w, field);
        w->schema->leaf_count += is_leaf;
        walk_children(w, e.children, field.level, depth + 1, in_list || is_list(&e));
    }
}

void cm_parquet_schema_read(cm_parquet_schema *schema, cm_thrift_field *list, const char *path, cm_error *err)
{
    size_t count = cm_thrift_structs(list);
    if (!cm_cursor_expect(list->cursor, count > 0))
        return;
    walk w = {.schema = schema, .cursor = list->cursor, .elements_left = count - 1, .path = path, .err = err};
    walk_children(&w, read_element(w.cursor).children, 0, 0, false);
    cm_cursor_expect(w.cursor, w.elements_left == 0 && cm_ok(err));
    cm_buffer_free(&w.name);
}

void cm_parquet_schema_free(cm_parquet_schema *schema)
{
    cm_header_free(&schema->names);
    free(schema->fields);
    *schema = (cm_parquet_schema){0};
}
