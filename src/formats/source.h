/* A source turns a byte range of one file into rows. CSV, XES and the event store differ only here.
 *
 * A file is a sequence of units (records, traces), and a unit belongs to the slice in which it starts. A rank
 * that enters a file in the middle guesses where its first unit starts. The guess is proved when the slice
 * before it ends exactly there; otherwise the slice is read again from the true start (see scan/rounds.h). */
#pragma once

#include "base/cpu.h"
#include "formats/columns/header.h"
#include "formats/inputs.h"
#include "formats/rows.h"

typedef struct {
    /* Asked for. */
    uint64_t begin; /* 0 stands for the first unit, after whatever header the file has */
    uint64_t limit; /* no unit that starts here or later is read */
    bool guess;     /* `begin` may lie inside a unit: move it to the likeliest start at or after it */
    uint64_t slack; /* how far `limit` and a guess may move, both alike, to where a cut costs less */

    /* Answered; zeroed by the caller. `begin` is answered too, also when reading fails. */
    uint64_t end;   /* the first start of a unit at or after both `begin` and `limit`, or the end of the file.
                       A right guess at `limit` must give this very offset. */
    uint64_t lines; /* line ends in [begin, end); from 0, those of the header too */
    bool at_end;    /* the file ends at `end` */
    uint64_t consumed; /* in a file that is not sliced: bytes on disk decoded so far */
    uint64_t empty_traces, vector_rows, libcsv_rows;

    /* A failure that has a line leaves file and line out of its message, since only the caller can learn the
     * slice's first line. It sets these instead. A sink that fails tells its own line in its own way. */
    bool failed_at_line;
    uint64_t failed_line; /* line ends between `begin` and the fault */
} cm_slice;

typedef struct cm_source cm_source;

/* Each format's own struct starts with this one. */
struct cm_source {
    cm_input input;
    cm_header header;
    cm_header widened;   /* the header and then the columns of joins, if there are any */
    char dialect[96];    /* for people: "CSV, separated by semicolons, header on line 3" */
    bool untimed;        /* an XES file with no timestamps at all, or a converted log without times */
    bool needs_no_order; /* a store whose times and positions alone put its cases in order */
    bool date_cells;     /* see cm_time_rules */
    cm_stream *stream;   /* which it reads in the offsets of its slices; NULL only if it is sliced */
    size_t alias_count;  /* so many of the header's last columns are only another name for an earlier one */
    const bool *holds_times; /* by header index, the columns that it can give as times; or NULL for none */
    const bool *holds_lists; /* likewise those of lists or maps, which it is an error to use */
    const bool *unseen;      /* likewise the standard keys of XES that the start of the file does not show */

    /* Delivers the slice's rows in order, in `rows`, filling those of the header's columns that are in use.
     * `rows` may have more columns than the header; they are left alone. */
    bool (*read)(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err);
    void (*close)(cm_source *source);
};

/* Opens a file and reads its header; the same on every rank. Borrows the path and the options.
 * `wanted` lists further COLs that the job will look up: XES, which has no header, makes columns for them. */
cm_source *cm_source_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                          cm_error *err);

/* All columns that a COL can mean. */
static inline const cm_header *cm_source_columns(const cm_source *source)
{
    return source->input.added ? &source->widened : &source->header;
}

static inline bool cm_source_holds_lists(const cm_source *source, size_t column)
{
    return source->holds_lists && column < source->header.count && source->holds_lists[column];
}

static inline bool cm_source_is_alias(const cm_source *source, size_t column)
{
    return column < source->header.count && column >= source->header.count - source->alias_count;
}

/* Accepts NULL. */
void cm_source_close(cm_source *source);

cm_source *cm_csv_source_open(const cm_input *input, const cm_options *options, cm_error *err);
cm_source *cm_xes_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                       cm_error *err);
