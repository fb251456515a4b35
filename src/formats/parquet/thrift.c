#include "formats/parquet/thrift.h"

#include "base/varint.h"

#define DEEPEST 32
/* A list's first byte has its length above the type of its items, or this if the length follows. */
#define LONG_LIST 15

static size_t take_list(cm_cursor *cursor, cm_thrift_type *items)
{
    uint64_t head = cm_cursor_fixed(cursor, 1);
    uint64_t count = head >> 4 == LONG_LIST ? cm_cursor_varint(cursor) : head >> 4;
    *items = head & 15;
    return cm_cursor_expect(cursor, count <= cm_cursor_left(cursor)) ? count : 0;
}

/* A field's first byte has the distance from the last id above its type, or 0 if the id follows. */
static bool take_field(cm_thrift_field *field)
{
    uint64_t head = cm_cursor_fixed(field->cursor, 1);
    field->type = head & 15;
    field->taken = false;
    if (field->type == CM_THRIFT_STOP)
        return false;
    field->id = (int16_t)(head >> 4 ? field->id + (int)(head >> 4) : cm_cursor_zigzag(field->cursor));
    return !field->cursor->failed;
}

static void skip(cm_cursor *cursor, cm_thrift_type type, int depth);

/* A field's type is its truth value, but an item needs a byte for that. */
static void skip_item(cm_cursor *cursor, cm_thrift_type type, int depth)
{
    skip(cursor, type == CM_THRIFT_TRUE || type == CM_THRIFT_FALSE ? CM_THRIFT_I8 : type, depth);
}

static void skip_map(cm_cursor *cursor, int depth)
{
    uint64_t count = cm_cursor_varint(cursor), types = count ? cm_cursor_fixed(cursor, 1) : 0;
    for (; count && !cursor->failed; count--) {
        skip_item(cursor, (cm_thrift_type)(types >> 4), depth);
        skip_item(cursor, types & 15, depth);
    }
}

static void skip(cm_cursor *cursor, cm_thrift_type type, int depth)
{
    static const uint8_t sizes[16] = {[CM_THRIFT_I8] = 1, [CM_THRIFT_DOUBLE] = 8, [CM_THRIFT_UUID] = 16};
    cm_thrift_type items;
    if (!cm_cursor_expect(cursor, type != CM_THRIFT_STOP && type <= CM_THRIFT_UUID && depth < DEEPEST))
        return;
    if (type >= CM_THRIFT_I16 && type <= CM_THRIFT_I64)
        cm_cursor_varint(cursor);
    else if (type == CM_THRIFT_BINARY)
        cm_cursor_take(cursor, cm_cursor_varint(cursor));
    else if (type == CM_THRIFT_LIST || type == CM_THRIFT_SET)
        for (size_t count = take_list(cursor, &items); count && !cursor->failed; count--)
            skip_item(cursor, items, depth + 1);
    else if (type == CM_THRIFT_MAP)
        skip_map(cursor, depth + 1);
    else if (type == CM_THRIFT_STRUCT)
        for (cm_thrift_field field = {.cursor = cursor}; take_field(&field);)
            skip(cursor, field.type, depth + 1);
    else
        cm_cursor_take(cursor, sizes[type]);
}

bool cm_thrift_next(cm_thrift_field *field)
{
    if (field->type != CM_THRIFT_STOP && !field->taken)
        skip(field->cursor, field->type, 0);
    return take_field(field);
}

static cm_cursor *take_value(cm_thrift_field *field, cm_thrift_type first, cm_thrift_type last)
{
    field->taken = true;
    cm_cursor_expect(field->cursor, field->type >= first && field->type <= last);
    return field->cursor;
}

static int64_t take_integer(cm_thrift_field *field, int64_t least, int64_t most)
{
    int64_t value = cm_cursor_zigzag(take_value(field, CM_THRIFT_I16, CM_THRIFT_I64));
    return cm_cursor_expect(field->cursor, value >= least && value <= most) ? value : 0;
}

bool cm_thrift_bool(cm_thrift_field *field)
{
    take_value(field, CM_THRIFT_TRUE, CM_THRIFT_FALSE);
    return field->type == CM_THRIFT_TRUE;
}

int32_t cm_thrift_i32(cm_thrift_field *field)
{
    return (int32_t)take_integer(field, INT32_MIN, INT32_MAX);
}

uint32_t cm_thrift_size32(cm_thrift_field *field)
{
    return (uint32_t)take_integer(field, 0, INT32_MAX);
}

uint64_t cm_thrift_size64(cm_thrift_field *field)
{
    return (uint64_t)take_integer(field, 0, INT64_MAX);
}

cm_text cm_thrift_binary(cm_thrift_field *field)
{
    cm_cursor *cursor = take_value(field, CM_THRIFT_BINARY, CM_THRIFT_BINARY);
    return cm_cursor_take(cursor, cm_cursor_varint(cursor));
}

cm_cursor *cm_thrift_struct(cm_thrift_field *field)
{
    return take_value(field, CM_THRIFT_STRUCT, CM_THRIFT_STRUCT);
}

size_t cm_thrift_structs(cm_thrift_field *field)
{
    cm_thrift_type items;
    size_t count = take_list(take_value(field, CM_THRIFT_LIST, CM_THRIFT_LIST), &items);
    return cm_cursor_expect(field->cursor, count == 0 || items == CM_THRIFT_STRUCT) ? count : 0;
}

static void put_nibbles(cm_thrift_writer *writer, size_t high, cm_thrift_type low)
{
    cm_buffer_append(writer->out, &(uint8_t){(uint8_t)(high << 4 | low)}, 1, writer->err);
}

static void put_field(cm_thrift_writer *writer, int id, cm_thrift_type type)
{
    if (id == CM_THRIFT_ITEM)
        return;
    put_nibbles(writer, (size_t)(id - writer->last_id), type);
    writer->last_id = id;
}

/* The inverse of cm_cursor_zigzag. */
static void put_zigzag(cm_thrift_writer *writer, int64_t value)
{
    cm_varint_append(writer->out, (uint64_t)value << 1 ^ -(uint64_t)(value < 0), writer->err);
}

void cm_thrift_put_bool(cm_thrift_writer *writer, int id, bool value)
{
    put_field(writer, id, value ? CM_THRIFT_TRUE : CM_THRIFT_FALSE);
}

void cm_thrift_put_i32(cm_thrift_writer *writer, int id, int32_t value)
{
    put_field(writer, id, CM_THRIFT_I32);
    put_zigzag(writer, value);
}

void cm_thrift_put_i64(cm_thrift_writer *writer, int id, int64_t value)
{
    put_field(writer, id, CM_THRIFT_I64);
    put_zigzag(writer, value);
}

void cm_thrift_put_binary(cm_thrift_writer *writer, int id, cm_text value)
{
    put_field(writer, id, CM_THRIFT_BINARY);
    cm_counted_append(writer->out, value, writer->err);
}

void cm_thrift_put_list(cm_thrift_writer *writer, int id, cm_thrift_type items, size_t count)
{
    put_field(writer, id, CM_THRIFT_LIST);
    put_nibbles(writer, CM_MIN(count, LONG_LIST), items);
    if (count >= LONG_LIST)
        cm_varint_append(writer->out, count, writer->err);
}

cm_thrift_writer cm_thrift_put_struct(cm_thrift_writer *writer, int id)
{
    put_field(writer, id, CM_THRIFT_STRUCT);
    return (cm_thrift_writer){writer->out, writer->err, 0};
}

void cm_thrift_end(cm_thrift_writer *writer)
{
    put_nibbles(writer, 0, CM_THRIFT_STOP);
}
