/* Thrift's compact protocol, in which Parquet writes its footer and the headers of its pages. */
#pragma once

#include "base/buffer.h"
#include "formats/parquet/cursor.h"

typedef enum {
    CM_THRIFT_STOP,
    CM_THRIFT_TRUE,
    CM_THRIFT_FALSE,
    CM_THRIFT_I8,
    CM_THRIFT_I16,
    CM_THRIFT_I32,
    CM_THRIFT_I64,
    CM_THRIFT_DOUBLE,
    CM_THRIFT_BINARY,
    CM_THRIFT_LIST,
    CM_THRIFT_SET,
    CM_THRIFT_MAP,
    CM_THRIFT_STRUCT,
    CM_THRIFT_UUID,
} cm_thrift_type;

/* The field of a struct whose value comes next. */
typedef struct {
    cm_cursor *cursor;
    int id;
    cm_thrift_type type;
    bool taken;
} cm_thrift_field;

/* Passes over the field's value, unless that was taken, and moves to the next. False at the struct's end. */
bool cm_thrift_next(cm_thrift_field *field);

/* Loops over the struct that starts at a cursor. Do not break out of it. */
#define CM_FOR_THRIFT_FIELDS(field, start) \
    for (cm_thrift_field field = {.cursor = start}; cm_thrift_next(&field);)

/* These take the field's value, and fail the cursor if it has another type. */
bool cm_thrift_bool(cm_thrift_field *field);
int32_t cm_thrift_i32(cm_thrift_field *field);
uint32_t cm_thrift_size32(cm_thrift_field *field); /* these two also if it is negative */
uint64_t cm_thrift_size64(cm_thrift_field *field);
cm_text cm_thrift_binary(cm_thrift_field *field);
/* These leave the struct, or the returned number of them, for the caller to read from the cursor. */
cm_cursor *cm_thrift_struct(cm_thrift_field *field);
size_t cm_thrift_structs(cm_thrift_field *field);

/* Appends a struct. Its fields must come in the order of their ids, at most 15 apart. */
typedef struct {
    cm_buffer *out;
    cm_error *err; /* keeps the first failure, so that a caller need not check each step */
    int last_id;
} cm_thrift_writer;

/* As a field's id: an item of the list that was just begun. */
#define CM_THRIFT_ITEM 0

void cm_thrift_put_bool(cm_thrift_writer *writer, int id, bool value);
void cm_thrift_put_i32(cm_thrift_writer *writer, int id, int32_t value);
void cm_thrift_put_i64(cm_thrift_writer *writer, int id, int64_t value);
void cm_thrift_put_binary(cm_thrift_writer *writer, int id, cm_text value);
void cm_thrift_put_list(cm_thrift_writer *writer, int id, cm_thrift_type items, size_t count);
/* Gives the writer of the inner struct, which must be ended before the outer one goes on. */
cm_thrift_writer cm_thrift_put_struct(cm_thrift_writer *writer, int id);
void cm_thrift_end(cm_thrift_writer *writer);
