/* Parquet as a row of formats/table.h. */
#pragma once

#include "formats/source.h"

bool cm_parquet_recognises(cm_text start);
bool cm_parquet_examine(cm_input *input, const cm_options *options, cm_error *err);
cm_source *cm_parquet_source(const cm_input *input, const cm_options *options, const cm_words *wanted,
                             cm_error *err);
