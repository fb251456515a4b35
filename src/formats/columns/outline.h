/* The outlines of a table's first records, by which its header is told from the titles above it. */
#pragma once

#include "base/text.h"
#include "options/options.h"

#define CM_SAMPLE_RECORDS 128

typedef struct {
    size_t begin, end; /* where it lies; `end` is after the line end */
    size_t fields;
    size_t width;     /* without the empty fields at the end */
    size_t filled;    /* fields that are not empty */
    size_t names;     /* fields that are a usual header, or one that the options name */
    uint64_t numeric; /* a bit for each of the first fields that starts with a digit */
} cm_outline;

/* Records with no text in them are left out. */
typedef struct {
    cm_outline records[CM_SAMPLE_RECORDS];
    size_t count;
    size_t rest; /* where the first record that is not outlined starts */
} cm_sample;

/* Notes a field, which stands after all that the record has so far. */
void cm_outline_field(cm_outline *record, size_t column, cm_text field, const cm_options *options);

/* The following need a sample of at least one record. */

/* Medians over the later half of the sample, which titles hardly reach. */
cm_outline cm_sample_typical_row(const cm_sample *sample);

/* The index of the record that is the header. */
size_t cm_sample_header(const cm_sample *sample, const cm_options *options);

/* Whether a record has its numbers and dates where a row after `header` has them. */
bool cm_sample_has_row_like(const cm_sample *sample, const cm_outline *record, size_t header);

/* Whether a record above the header is a row that would be lost, and no title. */
static inline bool cm_sample_hides_row(const cm_sample *sample, size_t record, size_t header)
{
    return record < header && sample->records[record].filled > 2 &&
           cm_sample_has_row_like(sample, &sample->records[record], header);
}

#define CM_HIDDEN_ROW "this looks like a row, but the header comes later; move the header to the top"
