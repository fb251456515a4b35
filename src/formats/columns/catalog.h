/* The columns that a COL may name once a log's files are closed, and where each one's cells are to be found.
 */
#pragma once

#include <jansson.h>

#include "formats/columns/layout.h"
#include "log/schema.h"

/* What a column is found in, if it is none of the schema's. */
enum { CM_IN_CASE_IDS = CM_MAX_COLUMNS, CM_IN_ACTIVITIES, CM_IN_RESOURCES, CM_IN_TIMES, CM_NOT_HELD };

/* Zeroed is empty. It starts with the header of the first file, so that positions mean the same. */
typedef struct {
    cm_header header;
    uint32_t *homes; /* by that header's column: one of the schema, or of the above */
    size_t capacity;
} cm_catalog;

/* Appends what the catalog needs of a file. */
bool cm_catalog_note(cm_buffer *notes, const cm_layout *layout, cm_error *err);

/* From the first of such notes, the survey's readings, and the schema. Release it with cm_catalog_free, also
 * after a failure. */
bool cm_catalog_init(cm_catalog *catalog, cm_text notes, const json_t *readings, const cm_schema *schema,
                     cm_error *err);
void cm_catalog_free(cm_catalog *catalog);

/* The home of a COL, or CM_NO_ID if that is not among the cells or names. Then it fails, and blames the
 * option. */
uint32_t cm_catalog_find(const cm_catalog *catalog, const char *name, const char *option, cm_error *err);
