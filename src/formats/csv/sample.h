/* The outlines of a CSV file's first records, as libcsv reads them with one delimiter. */
#pragma once

#include "formats/columns/outline.h"
#include "formats/csv/dialect.h"

/* `whole` says that the file ends with `text`; otherwise a last record without a line end is left out. */
bool cm_csv_sample_take(cm_text text, bool whole, const cm_csv_dialect *dialect, const cm_options *options,
                        cm_sample *sample, cm_error *err);

/* Appends the first `count` fields of one record. */
bool cm_csv_sample_fields(cm_text record, const cm_csv_dialect *dialect, size_t count, cm_header *fields,
                          cm_error *err);

/* Whether a quote never closes or, where a record spans lines, stands where it may have swallowed one. */
bool cm_csv_sample_has_broken_quote(cm_text record, const cm_csv_dialect *dialect);

/* Where the line that holds `at` ends: after its LF, CR or CRLF, or with the text. */
size_t cm_line_end(cm_text text, size_t at);
