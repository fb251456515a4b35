/* An Excel workbook (.xlsx, .xlsm): a zip archive of XML parts. These are its entries in the table of
 * formats. */
#pragma once

#include "formats/source.h"

/* Chooses the sheet, and names it in the input's details. */
bool cm_workbook_examine(cm_input *input, const cm_options *options, cm_error *err);

cm_source *cm_workbook_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                            cm_error *err);
