/* Gathers one column of a row group, and encodes it as a chunk of pages. */
#pragma once

#include "base/dictionary.h"
#include "formats/parquet/schema.h"

/* Zeroed is empty. Its nulls cost nothing. */
typedef struct {
    cm_buffer plain; /* the values: numbers of 8 bytes, or texts after a length of 4 */
    cm_buffer rows;  /* the row of each, as uint32_t */
} cm_parquet_gathering;

#define CM_PARQUET_LONGEST_BOUND 64

/* A chunk's least or greatest value. */
typedef struct {
    uint32_t length; /* 0 if it is not told */
    char bytes[CM_PARQUET_LONGEST_BOUND];
} cm_parquet_bound;

/* What the footer says of a chunk. */
typedef struct {
    uint64_t size, decoded_size;
    uint64_t dictionary_size; /* the bytes before its first page of data */
    uint64_t nulls;
    cm_parquet_bound least, greatest;
} cm_parquet_chunk_summary;

/* What is kept from chunk to chunk. Zeroed is ready. */
typedef struct {
    struct ZSTD_CCtx_s *zstd;
    cm_dictionary distinct;
    cm_buffer codes, page, packed;
    cm_buffer chunk; /* the result */
} cm_parquet_encoder;

/* The column holds strings, or numbers of 64 bits. Replaces `chunk` by its pages. */
bool cm_parquet_encode(cm_parquet_encoder *encoder, const cm_parquet_gathering *column, cm_parquet_kind kind,
                       uint32_t row_count, cm_parquet_chunk_summary *summary, cm_error *err);

void cm_parquet_encoder_free(cm_parquet_encoder *encoder);
