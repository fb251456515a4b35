/* Writes an outline's rows in the chosen order. */
#pragma once

#include "files/shared_file.h"
#include "generate/outline.h"

/* Collective. A failure may be left in `err` of one rank, for the closing of the file. */
void cm_outline_write(const cm_outline *outline, cm_row_order order, cm_shared_file *file,
                      const cm_observer *observer, cm_error *err);
