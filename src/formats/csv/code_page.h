/* Encodings that extend ASCII with one byte for each character, such as windows-1252. A CSV file in one of
 * them is split and scanned as it is, and only the cells in use are recoded. */
#pragma once

#include "formats/source.h"

bool cm_is_code_page(const char *encoding);

/* Gives the header and the rows of `raw` in UTF-8. Owns `raw`, even if it fails, and borrows the name. */
cm_source *cm_code_page_source(cm_source *raw, const char *encoding, cm_error *err);
