/* A table of results, described once. CSV, HDF5, the page and the server are all written from this. */
#pragma once

#include "analyses/totals.h"
#include "exchange/workspace.h"
#include "options/options.h"

#include <jansson.h>

typedef enum {
    CM_FIELD_TEXT,     /* `text`, which is UTF-8 */
    CM_FIELD_ACTIVITY, /* `id`, among the totals' activities */
    CM_FIELD_RESOURCE, /* `id`, among their resources */
    CM_FIELD_VARIANT,  /* `text`, whose bytes are such ids of activities, unaligned */
    CM_FIELD_COUNT,    /* `count` */
    CM_FIELD_SECONDS,  /* `microseconds`. This and the next are empty in a log without times */
    CM_FIELD_TIME,     /* `time` */
    CM_FIELD_FRACTION, /* `fraction`, which is finite */
} cm_field_type;

typedef struct {
    const char *name;
    cm_field_type type;
    bool is_stored; /* in results.h5 too */
} cm_field;

/* A view. */
typedef struct {
    __extension__ union {
        cm_text text;
        uint32_t id;
        uint64_t count;
        __int128 microseconds;
        cm_time time;
        double fraction;
    };
    bool is_empty;
} cm_value;

#define CM_VALUE(member, value) ((cm_value){.member = (value)})
#define CM_SECONDS(sum) CM_VALUE(microseconds, __extension__(__int128)(sum))
#define CM_NO_VALUE ((cm_value){.is_empty = true})

typedef struct cm_table_cursor cm_table_cursor;

typedef struct {
    const char *name; /* "dfg", for tables/dfg.csv */
    const cm_field *fields;
    size_t field_count;
    const char *stored_as; /* its group in results.h5, or NULL */
    uint64_t shown_rows;   /* so many of its first rows go into the page, as the section of its name */

    /* NULL for rows from cm_table_append. An analysis whose rows are many, or have other readers, puts
     * records of its own into the spool, and this takes one from the cursor's reader and fills the cursor's
     * row. */
    bool (*read)(cm_table_cursor *cursor, cm_error *err);
} cm_table_form;

/* Further columns, of what is known only after the analyses have finished. */
typedef struct {
    /* Gets a row whose other values are read, and may take from the cursor's `further`. */
    bool (*fill)(cm_table_cursor *cursor, cm_value *values, cm_error *err);
    cm_spool records;
    void *data; /* released with free() */
} cm_table_extension;

/* Its rows are those of all ranks, in rank order. Zeroed can be freed. */
typedef struct {
    cm_table_form form; /* it owns a copy of the fields and their names */
    const cm_totals *totals;
    const cm_options *options; /* of its question */
    size_t read_fields;        /* those before the extension's */
    cm_table_extension extension;
    cm_spool rows;
    uint64_t own_rows; /* this rank's part, with which the spool starts */
    uint64_t all_rows; /* after cm_table_finish */
    bool is_collected; /* rank 0's spool has the other ranks' rows too */
} cm_table;

#define CM_FIELDS(array) .fields = (array), .field_count = CM_COUNT_OF(array)

/* Not collective. Release it with cm_table_free, also after a failure. */
bool cm_table_init(cm_table *table, const cm_table_form *form, const cm_totals *totals, cm_spool rows,
                   cm_error *err);
void cm_table_free(cm_table *table);

/* Not collective. Once, after the last row: adds fields at the end. It takes over the extension in any case.
 */
bool cm_table_extend(cm_table *table, const cm_field *fields, size_t count, cm_table_extension extension,
                     cm_error *err);

/* Not collective: copies a value for each field. */
bool cm_table_append(cm_table *table, const cm_value *row, cm_error *err);

/* Not collective: copies a record for the form's `read`. */
static inline bool cm_table_append_record(cm_table *table, const void *record, size_t size, cm_error *err)
{
    table->own_rows++;
    return cm_spool_append(&table->rows, record, size, err);
}

/* Collective, after the last row. One of the two must end every table. The second also gives rank 0 all rows,
 * and may come later and more than once. A table that grows with the log is best left where it is. */
bool cm_table_finish(cm_table *table, const cm_team *team, cm_error *err);
bool cm_table_collect(cm_table *table, const cm_team *team, cm_error *err);

struct cm_table_cursor {
    const cm_table *table;
    cm_value *row;                   /* by field */
    uint64_t index;                  /* of that row, from 1 */
    cm_spool_reader reader, further; /* of the rows, and of the extension's records */
};

/* Reads the rows that this rank has. Release it with cm_table_cursor_free, also after a failure. */
cm_table_cursor cm_table_cursor_new(const cm_table *table, cm_error *err);
void cm_table_cursor_free(cm_table_cursor *cursor);

/* Fills the cursor's row, which is valid until the next call. False at the end, and on failure. */
bool cm_table_next(cm_table_cursor *cursor, cm_error *err);

/* For the two types of field that are ids. */
static inline const cm_nodes *cm_table_nodes(const cm_table *table, cm_field_type type)
{
    return type == CM_FIELD_RESOURCE ? &table->totals->resources : &table->totals->activities;
}

/* On rank 0, of a collected table: a new object {"columns": [...], "rows": [[...]], "omitted": N} with the
 * first `limit` rows. A variant is an array of names. NULL on failure. */
json_t *cm_table_json(const cm_table *table, uint64_t limit, cm_error *err);

/* The same with the last rows. */
json_t *cm_table_tail_json(const cm_table *table, uint64_t limit, cm_error *err);
