/* A lower bound on what the rest of an alignment costs (Adriansyah). Whatever their order, the remaining
 * moves must turn the marking into the final one, and use up the remaining events of each activity. Counting
 * them in fractions makes that a linear programme, with a row for each place and each activity of the trace.
 */
#pragma once

#include "conform/search.h"
#include "conform/simplex.h"

/* Zeroed is empty. */
typedef struct {
    cm_simplex lp;
    const cm_search *search;
    uint32_t *row_of;         /* by label; CM_NO_ID if the trace lacks it */
    uint32_t *matched_column; /* by transition */
    uint32_t *events_left;    /* by row, from `position` on */
    uint32_t position;
    cm_coefficient *wanted;
    uint64_t work_told; /* to the markings */
} cm_equation;

/* False if the net is too large, and on failure. It borrows the search. Free it in any case. */
bool cm_equation_open(cm_equation *equation, const cm_search *search);
void cm_equation_free(cm_equation *equation);

/* INFINITY if no alignment goes through the state. See cm_simplex_bound. */
double cm_equation_bound(cm_equation *equation, cm_state state);

/* The column of a move from the state that was last asked about. */
size_t cm_equation_column(const cm_equation *equation, cm_move move);
