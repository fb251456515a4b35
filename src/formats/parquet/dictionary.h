/* A chunk's dictionary, decoded once, so that a row costs only a look-up. */
#pragma once

#include "formats/parquet/decoder.h"
#include "formats/parquet/page.h"

/* Zeroed is empty. */
typedef struct {
    uint32_t count; /* of entries. One more stands after them, for null */
    cm_text *cells; /* these two are NULL unless they were asked for */
    cm_time *times;
    size_t longest; /* no cell is longer */
    bool ascii;

    cm_parquet_decoder decoder;
    cm_buffer page, spelled, cell_room, time_room;
} cm_parquet_dictionary;

bool cm_parquet_dictionary_load(cm_parquet_dictionary *dictionary, cm_parquet_place place,
                                const cm_parquet_page *page, const cm_column_forms *forms, cm_error *err);
void cm_parquet_dictionary_free(cm_parquet_dictionary *dictionary);
