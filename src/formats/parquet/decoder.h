/* Turns the values of one page into what a batch wants of them: cells, times or both. */
#pragma once

#include "formats/parquet/values.h"

/* Zeroed is ready for cm_parquet_values_start. */
typedef struct {
    cm_parquet_values values;
    cm_buffer spelled;
} cm_parquet_decoder;

/* Takes up to CM_BATCH_ROWS values. Either array may be NULL. The cells are valid until the next call. False,
 * mostly without an error, if the page is damaged. */
bool cm_parquet_decode(cm_parquet_decoder *decoder, size_t count, cm_text *cells, cm_time *times,
                       cm_error *err);

/* No cell of the last call is longer. */
size_t cm_parquet_decoder_longest(const cm_parquet_decoder *decoder);

void cm_parquet_decoder_free(cm_parquet_decoder *decoder);
