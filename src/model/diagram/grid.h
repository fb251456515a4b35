/* The steps of cm_diagram_lay_out. Elements sit in the cells of a grid. A flow that passes columns, forwards
 * or backwards, has a row of its own there: its wire. It changes rows in the gaps between columns. */
#pragma once

#include "model/diagram.h"

typedef struct {
    cm_diagram *diagram;
    uint32_t *column_of, *row_of; /* by element */
    uint32_t *wire_of;            /* by flow: the row of its wire, or else of one of its ends */
    uint32_t column_count, first_row, last_row;
} cm_grid;

/* Rows spread up and down from the middle of this many. */
static inline size_t cm_grid_row_limit(const cm_diagram *diagram)
{
    return 2 * (diagram->element_count + diagram->flow_count) + 3;
}

/* Each element gets a later column than those that lead to it, but for the flows that close a cycle. */
bool cm_grid_choose_columns(cm_grid *grid, cm_error *err);

/* Heavy flows go straight on, and the others take the nearest free row. */
bool cm_grid_choose_rows(cm_grid *grid, cm_error *err);
