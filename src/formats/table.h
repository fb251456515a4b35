/* The formats that a log can have. Each is a folder here and a row of this table. */
#pragma once

#include "base/text.h"
#include "formats/entries.h"
#include "formats/source.h"

typedef struct {
    const char *name; /* for people, with its article */

    /* Whether a file that starts so is of this format. A binary format is shown the bytes as they are, any
     * other the text in UTF-8. NULL for CSV, which is what no other format claims, and for workbooks, which
     * start as zip archives do. */
    bool (*recognises)(cm_text start);
    /* Completes the facts, which come as those of the file's bytes. NULL if they need nothing more. */
    bool (*examine)(cm_input *input, const cm_options *options, cm_error *err);
    cm_source *(*open)(const cm_input *input, const cm_options *options, const cm_words *wanted,
                       cm_error *err);

    bool binary;         /* it is read out of order, so it cannot be decompressed or recoded on the way */
    bool table;          /* plain rows, under names that users chose */
    bool has_rows;       /* and no lines, which is what messages then count */
    bool traces;         /* events stand in traces, and have typed attributes with standard keys */
    bool ordered_cases;  /* its cases are whole and in order, and can be had without reading rows */
    bool opened_by_name; /* a library reads it, which cannot start in the middle of another file */

    /* Of an archive, which is never opened as a source: appends its members. */
    bool (*unfold)(const cm_input *input, const cm_options *options, cm_entries *members, cm_error *err);
} cm_format_row;

/* By cm_input_format. */
extern const cm_format_row cm_formats[CM_FORMAT_COUNT];

static inline const cm_format_row *cm_format_of(const cm_input *input)
{
    return &cm_formats[input->facts.format];
}

/* What messages call the lines of a file. */
static inline const char *cm_line_word(const cm_input_facts *facts)
{
    return cm_formats[facts->format].has_rows ? "row" : "line";
}

/* The first of the binary formats, or of the others, that recognises `start`; else CSV. */
cm_input_format cm_format_recognise(cm_text start, bool binary);
