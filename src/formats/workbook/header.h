/* Finds a sheet's header below its titles, as in a CSV file. */
#pragma once

#include "formats/workbook/sheet.h"

typedef struct {
    uint64_t number; /* of the header's row, from 1 */
    uint64_t body,
        body_line;       /* the offset of the first row after it, and the line that this has unless it says */
    uint64_t hidden_row; /* the number of a row above it that seems to be no title, or 0 */
} cm_sheet_head;

/* Appends the names of the columns. A sheet without text has none, and is no error. */
bool cm_sheet_find_header(cm_sheet *sheet, const cm_options *options, cm_sheet_head *head, cm_header *header,
                          cm_error *err);
