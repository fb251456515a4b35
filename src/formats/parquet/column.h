/* Reads one column of a file, a page at a time. It keeps its place, so that going on to a later row costs
 * only the headers of the pages between, and no page is decompressed that has none of the rows asked for. */
#pragma once

#include "formats/parquet/dictionary.h"

/* Zeroed, with the file and the column of `place` set, is ready. */
typedef struct {
    cm_parquet_place place;
    bool placed;        /* if not, the rest means nothing */
    uint64_t row;       /* the next one, counted in the file */
    uint64_t page_end;  /* the row after the current page */
    uint64_t next_page; /* its offset in the file */

    cm_parquet_page dictionary_page; /* its `body` is 0 if the chunk has none */
    bool dictionary_loaded;
    cm_parquet_dictionary dictionary;

    cm_buffer page;
    cm_runs levels;
    uint32_t filled_level; /* that of a row that is not null; 0 if there are no levels */
    bool coded;            /* the page has `codes`, and not values for the `decoder` */
    cm_runs codes;
    cm_parquet_decoder decoder;

    bool as_text, as_times; /* what the page and the dictionary were prepared for */
    bool ascii;             /* if set, no cell of this page has a byte above 127 */
    size_t longest;         /* no cell of the last batch is longer */
    bool has_nulls;         /* in the last batch */
} cm_parquet_column;

/* Moves to a row of the file, and loads its page. The cells read before are no longer valid. */
bool cm_parquet_column_seek(cm_parquet_column *column, uint64_t row, const cm_column_forms *forms,
                            cm_error *err);

/* Fills the column of a batch with rows up to `page_end` at most. */
bool cm_parquet_column_read(cm_parquet_column *column, size_t count, cm_text *cells, cm_column_forms *forms,
                            cm_error *err);

void cm_parquet_column_free(cm_parquet_column *column);
