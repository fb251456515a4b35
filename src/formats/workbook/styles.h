/* The styles of a workbook's cells, as far as they tell times from numbers. */
#pragma once

#include "formats/workbook/part.h"

/* Reads the part, and appends a byte with the cm_shows of each style. */
bool cm_styles_read(cm_part *part, cm_buffer *styles, cm_error *err);
