/* The first of two passes through a log, which only asks a table for the keys of its rows.
 *
 * The second pass must give each rank the same rows in the same rounds. It does, unless the file changes or
 * fails in between; a trail of the rounds shows that. */
#pragma once

#include "join/joins.h"

/* Collective: goes through what is left of `joins->rounds` for one join, after those before it. A fault in
 * the input is left for the second pass, which may meet an earlier one. */
bool cm_scout(cm_joins *joins, size_t join, cm_error *err);

/* Not collective: fails unless the round being committed is as it was in the first pass. */
bool cm_scout_check_round(const cm_joins *joins, uint64_t first_line, cm_error *err);

/* What both passes do for the first `count` joins. None is collective. */
bool cm_joins_enter_file(cm_joins *joins, size_t count, const cm_source *source, cm_rows *rows,
                         cm_error *err);
bool cm_joins_enter_round(cm_joins *joins, size_t count, uint64_t round, cm_error *err);
bool cm_joins_fill(cm_joins *joins, size_t count, cm_rows *rows, cm_row_counts *counts, cm_error *err);
