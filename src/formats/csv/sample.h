/* The outlines of a CSV file's first records, as libcsv reads them with one delimiter. */
#pragma once

#include "formats/csv/dialect.h"

#define CM_SAMPLE_RECORDS 128

typedef struct {
    size_t begin, end; /* in the sample; `end` is after the line end */
    size_t fields;
    size_t width;     /* without the empty fields at the end */
    size_t filled;    /* fields that are not empty */
    size_t names;     /* fields that are a usual header, or one that the options name */
    uint64_t numeric; /* a bit for each of the first fields that starts with a digit */
} cm_csv_outline;

/* Records with no text in them are left out. */
typedef struct {
    cm_csv_outline records[CM_SAMPLE_RECORDS];
    size_t count;
    size_t rest; /* where the first record that is not outlined starts */
} cm_csv_sample;

/* `whole` says that the file ends with `text`; otherwise a last record without a line end is left out. */
bool cm_csv_sample_take(cm_text text, bool whole, const cm_csv_dialect *dialect, const cm_options *options,
                        cm_csv_sample *sample, cm_error *err);

/* Appends the first `count` fields of one record. */
bool cm_csv_sample_fields(cm_text record, const cm_csv_dialect *dialect, size_t count, cm_header *fields,
                          cm_error *err);

/* Whether a quote never closes or, where a record spans lines, stands where it may have swallowed one. */
bool cm_csv_sample_has_broken_quote(cm_text record, const cm_csv_dialect *dialect);

/* Where the line that holds `at` ends: after its LF, CR or CRLF, or with the text. */
size_t cm_line_end(cm_text text, size_t at);
