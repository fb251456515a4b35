/* An open Parquet file: what its footer says, and what the readers of its columns share.
 *
 * A file is a sequence of row groups. A group has a chunk for each column, and a chunk is a sequence of
 * pages, each compressed on its own. The footer, at the end, has the schema and says where the chunks are. */
#pragma once

#include "formats/inputs.h"
#include "formats/parquet/codec.h"
#include "formats/parquet/schema.h"
#include "time/parse.h"

typedef struct {
    uint64_t begin, size; /* in the file */
    uint64_t decoded_size, values;
    int32_t codec;
    bool encrypted;
    bool all_null; /* if its statistics say so */
} cm_parquet_chunk;

typedef struct {
    const char *path;
    const cm_options *options;
    int descriptor;
    uint64_t base;      /* where it starts behind that descriptor */
    uint64_t pages_end; /* where the footer starts */
    cm_parquet_schema schema;

    size_t group_count;
    uint64_t *first_rows;     /* by group, and then the number of rows */
    cm_parquet_chunk *chunks; /* by group, then by leaf */

    cm_buffer packed; /* a page as it is on disk */
    cm_codecs codecs;
    cm_zone *zone;    /* of --timezone, once a column needs it */
    uint64_t held;    /* bytes in `chunks`, and in the buffers that grow through cm_parquet_reserve */
    uint64_t refused; /* what that would have come to, if it was too much */
} cm_parquet_file;

/* Reads the footer. Borrows the path and the options. Close it also after a failure. */
bool cm_parquet_file_open(cm_parquet_file *file, const cm_input *input, const cm_options *options,
                          cm_error *err);
void cm_parquet_file_close(cm_parquet_file *file);

/* Replaces the buffer's content by bytes of the file. */
bool cm_parquet_file_read(cm_parquet_file *file, uint64_t offset, size_t size, cm_buffer *into,
                          cm_error *err);

/* As cm_buffer_reserve, for sizes that the file dictates: together they must fit a share of the budget. */
bool cm_parquet_reserve(cm_parquet_file *file, cm_buffer *buffer, uint64_t extra, cm_error *err);

/* Fails, naming a budget whose share holds so many bytes. */
bool cm_parquet_fail_memory(const cm_parquet_file *file, const char *what, uint64_t needed, cm_error *err);

static inline uint64_t cm_parquet_rows(const cm_parquet_file *file)
{
    return file->first_rows[file->group_count];
}

/* The group that holds a row of the file. */
size_t cm_parquet_group_of(const cm_parquet_file *file, uint64_t row);

static inline const cm_parquet_chunk *cm_parquet_chunk_of(const cm_parquet_file *file, size_t group,
                                                          size_t column)
{
    return &file->chunks[group * file->schema.leaf_count + file->schema.fields[column].leaf];
}
