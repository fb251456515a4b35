/* Reads the event store, whose format docs/convert.md describes. Nothing here is collective.
 *
 * As a source it delivers rows, like any other file. But its cases are whole and in order, so a job that
 * takes the store as it is can have them straight away. */
#pragma once

#include "base/dictionary.h"
#include "formats/source.h"
#include "log/block.h"

/* Completes the facts of a file that starts as HDF5 does. Its offsets count events, each for the bytes that
 * it would roughly have as text. */
bool cm_event_store_examine(cm_input *input, const cm_options *options, cm_error *err);

cm_source *cm_event_store_source(const cm_input *input, const cm_options *options, const cm_words *wanted,
                                 cm_error *err);

typedef struct cm_event_store cm_event_store;

/* Borrows the path. Release the store with cm_event_store_close, which accepts NULL. */
cm_event_store *cm_event_store_open(const char *path, const cm_options *options, cm_error *err);
void cm_event_store_close(cm_event_store *store);

uint64_t cm_event_store_events(const cm_event_store *store);

/* Fills two dictionaries that hold at most the empty resource, whose ids are then the store's codes. */
bool cm_event_store_names(cm_event_store *store, cm_dictionary *activities, cm_dictionary *resources,
                          cm_error *err);

/* Gives the sink the cases whose first event lies in [begin, end). The schema numbers the store's names. */
typedef struct {
    uint64_t begin, end;
    const cm_schema *schema;
    cm_block_sink sink;
    bool without_ids; /* of the cases that come whole */
} cm_store_visit;

bool cm_event_store_visit(cm_event_store *store, const cm_store_visit *visit, cm_error *err);
