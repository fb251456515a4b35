/* What the page gets of an answer's tables, beyond its totals. */
#pragma once

#include "analyses/answer.h"

/* On rank 0: adds that to the answer's sections. A table with `shown_rows` must be collected, and is the
 * section of its name, as cm_table_json gives it. */
bool cm_report_add_tables(cm_answer *answer, cm_error *err);
