/* A Parquet file's tree of fields, flattened to columns. */
#pragma once

#include "formats/columns/header.h"
#include "formats/parquet/format.h"
#include "formats/parquet/thrift.h"

/* What a column's values stand for. */
typedef enum {
    CM_HOLDS_STRING,
    CM_HOLDS_BINARY, /* bytes without an annotation, which is how Impala and old Hive write strings */
    CM_HOLDS_TRUTH,
    CM_HOLDS_INTEGER,
    CM_HOLDS_UNSIGNED,
    CM_HOLDS_FLOAT,
    CM_HOLDS_DECIMAL,
    CM_HOLDS_UUID,
    CM_HOLDS_INTERVAL,
    CM_HOLDS_CLOCK,
    CM_HOLDS_DATE,
    CM_HOLDS_TIMESTAMP,
    CM_HOLDS_LIST, /* or a map */
} cm_parquet_kind;

/* The widest decimal has 32 bytes and 76 digits. */
#define CM_PARQUET_DECIMAL_BYTES 32
#define CM_PARQUET_DECIMAL_DIGITS 77

typedef struct {
    cm_parquet_type type;
    cm_parquet_kind kind;
    uint32_t size;        /* of a value in bytes; 0 for booleans and byte arrays */
    uint32_t scale;       /* of a decimal */
    cm_parquet_unit unit; /* of a timestamp or a clock */
    bool local;           /* a date, or a timestamp that is not adjusted to UTC */
    uint32_t level;       /* the definition level of a value that is not null */
    size_t leaf;          /* its place among the chunks of a row group */
} cm_parquet_field;

/* Zeroed is empty. */
typedef struct {
    cm_header names; /* those in a struct are `a.b`; a list or map is one column, whatever it holds */
    cm_parquet_field *fields; /* by column */
    size_t capacity, leaf_count;
} cm_parquet_schema;

/* Reads the footer's list of schema elements. One that is malformed fails the cursor, and sets no error. */
void cm_parquet_schema_read(cm_parquet_schema *schema, cm_thrift_field *list, const char *path,
                            cm_error *err);
void cm_parquet_schema_free(cm_parquet_schema *schema);

/* Whether its values are decoded to int64_t, and not to cm_text. Floats keep their bits. */
static inline bool cm_parquet_is_number(const cm_parquet_field *field)
{
    return field->type != CM_PARQUET_INT96 && field->type < CM_PARQUET_BYTE_ARRAY;
}

static inline bool cm_parquet_is_time(const cm_parquet_field *field)
{
    return field->kind == CM_HOLDS_DATE || field->kind == CM_HOLDS_TIMESTAMP;
}
