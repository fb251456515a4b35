/* What a workbook's sheets share: their list, the styles and the strings. */
#pragma once

#include "formats/columns/header.h"
#include "formats/workbook/dates.h"
#include "formats/workbook/strings.h"

/* It must not move once it is open. */
typedef struct {
    const cm_input *input;
    cm_archive *archive;
    cm_header sheet_names;
    size_t *sheet_members, sheet_capacity; /* CM_NO_MEMBER for a chart */
    bool from_1904;
    cm_buffer styles; /* the cm_shows of each, in a byte */
    cm_strings strings;
    cm_sum unpacked; /* the size of the parts that were opened */
} cm_book;

/* Borrows the input. Release the book with cm_book_close, also after a failure. */
bool cm_book_open(cm_book *book, const cm_input *input, cm_error *err);
void cm_book_close(cm_book *book);

/* As cm_part_open, unless the parts together would look like a bomb. */
bool cm_book_open_part(cm_book *book, size_t member, cm_part *part, cm_error *err);
