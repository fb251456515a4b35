/* Reads the event store, whose format docs/convert.md describes. Nothing here is collective.
 *
 * As a source it delivers rows, like any other file. But its cases are whole and in order, so a job that
 * takes the store as it is can have them straight away, as blocks. Columns are told by their place in the
 * source's header. */
#pragma once

#include "formats/source.h"
#include "log/block.h"

/* Completes the facts of a file that starts as HDF5 does. Its offsets count events, each for the bytes that
 * it would roughly have as text. */
bool cm_event_store_examine(cm_input *input, const cm_options *options, cm_error *err);

cm_source *cm_event_store_source(const cm_input *input, const cm_options *options, const cm_words *wanted,
                                 cm_error *err);

typedef struct cm_event_store cm_event_store;

/* Borrows the path and the options. Release the store with cm_event_store_close, which accepts NULL. */
cm_event_store *cm_event_store_open(const cm_input *input, const cm_options *options, cm_error *err);
void cm_event_store_close(cm_event_store *store);

uint64_t cm_event_store_events(const cm_event_store *store);

/* One of format 1 gives only rows. */
bool cm_event_store_has_blocks(const cm_event_store *store);

/* Whether a column is that of the case ids, or a further one. */
bool cm_event_store_has_texts(const cm_event_store *store, size_t column);

/* Fills two dictionaries that hold at most the empty resource, whose ids are then the store's codes. */
bool cm_event_store_names(cm_event_store *store, cm_dictionary *activities, cm_dictionary *resources,
                          cm_error *err);

/* If such a column has codes, adds their values to a dictionary fresh from cm_column_dictionary_init. A
 * schema that has those gets blocks with codes, and any other gets plain cells. */
bool cm_event_store_values(cm_event_store *store, size_t column, cm_dictionary *values, cm_error *err);

/* Gives the sink the cases whose first event lies in [begin, end). */
typedef struct {
    uint64_t begin, end;
    const cm_schema *schema; /* it numbers the store's names */
    /* By the schema's column: the store's, which has texts or is the activity or the resource; or CM_NO_ID.
     */
    const uint32_t *sources;
    unsigned parts; /* as in cm_scan */
    cm_block_sink sink;
} cm_store_scan;

bool cm_event_store_scan(cm_event_store *store, const cm_store_scan *scan, cm_error *err);
