/* The files that make up a log. */
#pragma once

#include "options/options.h"

/* The rows of formats/table.h. Checkpoints hold these numbers, so new ones go at the end. */
typedef enum {
    CM_FORMAT_CSV,
    CM_FORMAT_XES,
    CM_FORMAT_STORE,
    CM_FORMAT_PARQUET,
    CM_FORMAT_COUNT,
} cm_input_format;

typedef enum { CM_PLAIN, CM_GZIP, CM_ZSTD } cm_compression;

/* What is known of a file before it is read. It holds no pointers, so that it can travel between ranks. */
typedef struct {
    uint64_t size;         /* on disk */
    uint64_t decoded_size; /* of a sliced file, in the offsets of its stream; otherwise 0 */
    uint64_t grain;        /* slices of a multiple of this size decode the least twice; or 0 */
    int64_t modified;      /* nanoseconds */
    cm_input_format format;
    cm_compression compression;
    bool sliced;    /* any rank can start in its middle; otherwise one rank reads it from end to end */
    bool code_page; /* a CSV file whose cells are recoded, and not its stream (see formats/csv/code_page.h) */
    char encoding[32]; /* what an XES file says of itself, unless that is UTF-8 */
} cm_input_facts;

/* A view of one file. */
typedef struct {
    const char *path;
    size_t index;
    cm_input_facts facts;
    const struct cm_added_columns *added; /* by joins, or NULL */
} cm_input;

/* Appends to `paths` the files that the LOG arguments stand for, with folders unfolded. */
bool cm_inputs_list(const cm_words *arguments, cm_words *paths, cm_error *err);

/* Tells the format by content. Refuses what is no log, saying what it is and how to convert it. A file of no
 * bytes is a sliced CSV file of size 0. */
bool cm_input_examine(const char *path, const cm_options *options, cm_input_facts *facts, cm_error *err);

/* Whether its size or its time is no longer as in `facts`. */
bool cm_input_has_changed(const char *path, const cm_input_facts *facts);
