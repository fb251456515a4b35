/* The case ids, or a further column. It has a cell for each event, or for each case. */
#pragma once

#include "formats/event_store/texts.h"

/* Zeroed is closed. */
typedef struct {
    bool per_case;
    bool coded;     /* its cells are codes of distinct values, the first of which is empty */
    cm_texts texts; /* the cells, or those values */
    cm_array codes;
    cm_dictionary values; /* once loaded */
} cm_store_column;

/* Set the first two members before. It must have so many cells. Close it also after a failure. */
bool cm_store_column_open(cm_store_column *column, cm_array_file *file, const char *group, uint64_t cells,
                          cm_error *err);
void cm_store_column_close(cm_store_column *column);

/* The mean length of its texts. */
uint64_t cm_store_column_width(const cm_store_column *column);

/* Does nothing unless it is coded, and its values are not loaded yet. */
bool cm_store_column_load(cm_store_column *column, cm_error *err);

/* Both read up to CM_STORE_BATCH cells. The second is as cm_texts_read, and also fills `codes` if it is
 * coded. */
bool cm_store_column_codes(cm_store_column *column, uint64_t first, size_t count, uint32_t *codes,
                           cm_error *err);
bool cm_store_column_cells(cm_store_column *column, uint64_t first, size_t count, cm_text *cells,
                           uint32_t *codes, cm_error *err);
