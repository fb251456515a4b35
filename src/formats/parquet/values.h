/* The values of one page, in any encoding but a dictionary's codes, decoded a few at a time. */
#pragma once

#include "formats/parquet/file.h"
#include "formats/parquet/runs.h"
#include "formats/rows.h"

/* Zeroed is ready for cm_parquet_values_start. */
typedef struct {
    cm_parquet_file *file;
    const cm_parquet_field *field;
    int32_t encoding;
    cm_cursor cursor;
    cm_runs truths;
    cm_deltas deltas;   /* the numbers, or the lengths of texts */
    cm_deltas prefixes; /* how much each text shares with the one before */
    size_t stride;      /* between the bytes of a value that is split into streams */
    cm_buffer built;    /* values that do not stand whole in the page */
    size_t last_length; /* of the last of those */
    size_t longest;     /* no text of the last batch is longer */
} cm_parquet_values;

/* Borrows the padded bytes. False if the encoding is unknown, or not one for the field's type. */
bool cm_parquet_values_start(cm_parquet_values *values, cm_parquet_file *file, const cm_parquet_field *field,
                             int32_t encoding, cm_text bytes);

/* These take up to CM_BATCH_ROWS values, as cm_parquet_is_number says. Texts are padded, and valid until the
 * next call. They are false, mostly without an error, if the page is damaged. */
bool cm_parquet_values_numbers(cm_parquet_values *values, size_t count, int64_t *out, cm_error *err);
bool cm_parquet_values_texts(cm_parquet_values *values, size_t count, cm_text *out, cm_error *err);
/* Likewise, for any number of values. */
bool cm_parquet_values_skip(cm_parquet_values *values, uint64_t count, cm_error *err);

void cm_parquet_values_free(cm_parquet_values *values);
