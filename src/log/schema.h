/* What the events of a loaded log consist of: the names behind their ids, and their further columns. It is
 * the same on every rank. */
#pragma once

#include "log/cells.h"
#include "log/numbering.h"

/* A column that a job asks for by a COL. Both strings are borrowed. */
typedef struct {
    const char *name;
    const char *option; /* which messages blame for it */
} cm_column_request;

/* Which columns a job needs beside the five roles and the further ones, on which its options decide. Zeroed
 * is none. */
typedef struct {
    cm_column_request *named; /* these must be in every file, and blocks have each as an array of codes */
    size_t named_count, named_capacity;

    bool positions; /* of the events in the input */
} cm_projection;

/* A COL that is asked for twice is one column. */
bool cm_projection_add(cm_projection *projection, const char *name, const char *option, cm_error *err);
void cm_projection_free(cm_projection *projection);

typedef struct {
    cm_buffer name; /* the COL that asked for it, or its header as first spelled */
    uint32_t slot;  /* which of a block's arrays of codes is this column's, or CM_NO_ID */
    bool declared;  /* a table's header has it, whereas XES has standard keys that stay empty */

    /* The padded texts that codes stand for. The column's own values come first. If any file has the activity
     * or the resource in this column, the names of all activities and resources follow. */
    cm_text *values;
    uint32_t value_count, own_count;
} cm_column;

/* Zeroed is empty. */
typedef struct {
    cm_numbering activities, resources; /* the first resource is the empty one */
    bool timed;
    cm_column *columns; /* the further ones, then the named ones, then the two below */
    uint32_t column_count, further_count, named_end, slot_count;
    size_t column_capacity;
    uint32_t instance;    /* the column that tells which start a completion belongs to, or CM_NO_ID */
    uint32_t suspensions; /* the column of the times when work rested (see log/suspensions.h), or CM_NO_ID */
} cm_schema;

/* Returns the new column's index, or CM_NO_ID. */
uint32_t cm_schema_add(cm_schema *schema, cm_text name, cm_error *err);

/* Makes blocks have a column as an array of codes. */
void cm_schema_decode(cm_schema *schema, uint32_t column);

/* Adds the column of suspensions as the last, unless it is there. */
bool cm_schema_add_suspensions(cm_schema *schema, cm_error *err);

/* Sets a column's values from a dictionary, which must outlive the schema. The numberings must be set. */
bool cm_schema_set_values(cm_schema *schema, uint32_t column, const cm_dictionary *values, bool has_roles,
                          cm_error *err);

/* The column that a projection named so, or else the further one that this COL names, or CM_NO_ID. */
uint32_t cm_schema_find(const cm_schema *schema, const char *name);

/* The same for a column that blocks must have as codes. Otherwise it fails, and blames the option. */
uint32_t cm_schema_require(const cm_schema *schema, const char *name, const char *option, cm_error *err);

void cm_schema_free(cm_schema *schema);

/* The text of a packed cell that does not point to its event. */
static inline cm_text cm_schema_cell(const cm_schema *schema, cm_cell cell)
{
    return cell.code < CM_CELL_PLAIN ? schema->columns[cell.column].values[cell.code] : cell.text;
}

/* The code of an activity's or a resource's name in a column that has them. */
static inline uint32_t cm_activity_code(const cm_column *column, uint32_t activity)
{
    return column->own_count + activity;
}

static inline uint32_t cm_resource_code(const cm_schema *schema, const cm_column *column, uint32_t resource)
{
    return resource ? column->own_count + (uint32_t)schema->activities.count + resource : CM_CODE_EMPTY;
}

/* Starts the empty dictionary of a column with the codes that all have. */
bool cm_column_dictionary_init(cm_dictionary *values, cm_error *err);
