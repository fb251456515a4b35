/* Judges headers, where a workbook or an archive holds several tables and not all are the log. */
#pragma once

#include "formats/columns/header.h"
#include "formats/entries.h"

/* Whether the header has the case, the activity and the time, or some of them; for the table of a join, its
 * keys. A header that has none is a table's if it has several columns. */
cm_fit cm_header_fit(const cm_header *header, const cm_options *options, bool untimed);
