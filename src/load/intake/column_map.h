/* The columns that a log's events carry beside their roles, and where each file has them. Further columns of
 * several files are one if their names are, as a COL would match them. */
#pragma once

#include "formats/columns/survey.h"
#include "log/schema.h"

/* Set the first three members, which are borrowed, and zero the rest. */
typedef struct {
    const cm_options *options;
    const cm_projection *projection;
    cm_schema *schema;
    cm_dictionary
        keys; /* by further column: its folded name, and how many before it in a file have that name */
} cm_column_map;

/* Adds the columns to the empty schema. Release the map with cm_column_map_free, also after a failure. */
bool cm_column_map_init(cm_column_map *map, const cm_survey *survey, cm_error *err);
void cm_column_map_free(cm_column_map *map);

typedef struct {
    uint32_t column, source; /* in the schema, and in the file's header */
    uint32_t code;           /* that all its cells have, as they point to their event; or CM_CODE_EMPTY */
} cm_column_place;

/* Zeroed is empty. Release `items` with free(). */
typedef struct {
    cm_column_place *items;
    size_t count, capacity;
} cm_column_places;

/* Lists the columns that a file has, in the schema's order. */
bool cm_column_map_find(const cm_column_map *map, const cm_layout *layout, cm_column_places *places,
                        cm_error *err);
