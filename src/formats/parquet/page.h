/* The pages of a column's chunk: their headers, and their bytes, checked and decompressed. */
#pragma once

#include "formats/parquet/file.h"

/* A column's chunk in one row group. */
typedef struct {
    cm_parquet_file *file;
    size_t group, column;
} cm_parquet_place;

typedef struct {
    uint64_t body; /* where its bytes start in the file */
    uint32_t size, decoded_size;
    int32_t type;
    uint32_t values; /* with the nulls */
    int32_t encoding, level_encoding;
    uint32_t repetitions_size, levels_size; /* in version 2, these come first and are never compressed */
    bool stored;                            /* and there the values may not be either */
    bool has_checksum;
    uint32_t checksum;
} cm_parquet_page;

/* Fails, saying that the chunk is damaged, and how. */
bool cm_parquet_fail_damaged(cm_parquet_place place, const char *how, cm_error *err);

/* Reads the header of the page at an offset in the file. */
bool cm_parquet_page_find(cm_parquet_place place, uint64_t offset, cm_parquet_page *page, cm_error *err);

/* Replaces the buffer's content by the page's decoded bytes. */
bool cm_parquet_page_load(cm_parquet_place place, const cm_parquet_page *page, cm_buffer *into,
                          cm_error *err);

/* About the memory that reading a chunk takes, as the headers of its pages tell. Raises *packed to the size
 * of its largest page on disk. */
uint64_t cm_parquet_chunk_memory(cm_parquet_place place, uint64_t *packed);
