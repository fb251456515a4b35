/* One of the files that make up a log. It may also be a member of an archive, or what came through a pipe. */
#pragma once

#include "base/buffer.h"
#include "files/stream.h"
#include "options/options.h"

/* The rows of formats/table.h. Checkpoints hold these numbers, so new ones go at the end. */
typedef enum {
    CM_FORMAT_CSV,
    CM_FORMAT_XES,
    CM_FORMAT_STORE,
    CM_FORMAT_PARQUET,
    CM_FORMAT_ZIP,
    CM_FORMAT_WORKBOOK,
    CM_FORMAT_JSON_LINES,
    CM_FORMAT_COUNT,
} cm_input_format;

/* What is known of a file before it is read. It holds no pointers, so that it can travel between ranks. */
typedef struct {
    uint64_t size;         /* on disk; of a member, once it is out of the archive */
    uint64_t decoded_size; /* of a sliced file, in the offsets of its stream; otherwise 0 */
    uint64_t grain;        /* slices of a multiple of this size decode the least twice; or 0 */
    uint64_t memory_held;  /* by its reader, whatever the slice: a window of zstd, a workbook's strings */
    uint64_t memory_limit; /* for that, as the budget has it; 0 is none */
    int64_t modified;      /* nanoseconds */
    cm_origin origin;
    cm_input_format format;
    cm_compression compression;
    bool sliced;    /* any rank can start in its middle; otherwise one rank reads it from end to end */
    bool code_page; /* a CSV file whose cells are recoded, and not its stream (see formats/csv/code_page.h) */
    bool foreign;   /* it was refused for being no log, and not for a fault */
    char encoding[32]; /* what an XES file says of itself, unless that is UTF-8 */
} cm_input_facts;

/* What else is known of some files. It owns its members, and zeroed has none. */
typedef struct {
    char *file;      /* what to open, where that is not the path */
    char *partition; /* the folders named KEY=VALUE that it lies in, each with a slash after it */
    char *sheet;     /* of a workbook, the one to read */
    cm_buffer notes; /* what its format found in examining it, and needs in opening it */
} cm_input_details;

/* A view of one file. */
typedef struct {
    const char *path; /* as messages give it */
    size_t index;
    cm_input_facts facts;
    const struct cm_added_columns *added; /* by joins, or NULL */
    cm_input_details *details;
} cm_input;

static inline const char *cm_input_file(const cm_input *input)
{
    return input->details && input->details->file ? input->details->file : input->path;
}

/* Its bytes, recoded from `encoding` unless that is NULL. Borrows that and the input's strings. */
cm_stream *cm_input_stream(const cm_input *input, const char *encoding, cm_error *err);

/* Tells the format by content, and fills in the facts and the details. Refuses what is no log, saying what it
 * is and how to convert it. A file of no bytes is a sliced CSV file of size 0.
 * A member or a copy comes with its origin and its size; any other file with zeroed facts. */
bool cm_input_examine(cm_input *input, const cm_options *options, cm_error *err);

/* Whether it is a member that cannot be read front to back. Then only its format has been told, and it is to
 * be examined again as a copy. */
bool cm_input_needs_copy(const cm_input_facts *facts);

/* Whether its size or its time is no longer as in its facts. */
bool cm_input_has_changed(const cm_input *input);

void cm_input_details_free(cm_input_details *details);
