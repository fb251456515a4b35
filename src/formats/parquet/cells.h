/* A column's values as the text that a CSV export would have for them. */
#pragma once

#include "formats/parquet/file.h"
#include "formats/parquet/times.h"

/* Fills `cells`, which may be the raw texts themselves, for up to CM_BATCH_ROWS values. Strings stay where
 * they are. Anything else is spelled in `room`, whose length stays 0. All cells are padded. */
bool cm_parquet_spell(cm_parquet_file *file, const cm_parquet_field *field, cm_parquet_raw raw,
                      cm_text *cells, cm_buffer *room, cm_error *err);
