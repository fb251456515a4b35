/* Finds how a CSV file is written, and where its rows start. */
#pragma once

#include "files/stream.h"
#include "formats/columns/header.h"
#include "options/options.h"

typedef struct {
    char delimiter;
    bool quoted;          /* false under --quote none */
    bool has_header;      /* if not, the columns are named 1, 2, ... */
    uint64_t header_line; /* from 1 */
    uint64_t body_offset; /* after the header's line end (all of a CRLF), or of the first row */
    uint64_t body_lines;  /* line ends before `body_offset` */
} cm_csv_dialect;

/* Passes over a BOM, a sep= line, blank rows and titles, and appends the column names to `header`, without
 * the empty ones at its end. A file with nothing but blank rows has no columns and is no error. */
bool cm_csv_dialect_find(cm_stream *stream, const char *path, const cm_options *options,
                         cm_csv_dialect *dialect, cm_header *header, cm_error *err);

/* Fills cm_source.dialect. */
void cm_csv_dialect_describe(const cm_csv_dialect *dialect, char *out, size_t size);
