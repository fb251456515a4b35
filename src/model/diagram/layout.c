/* Turns the grid into coordinates. The flows on one side of an element change rows along one
 * vertical track. */
#include <stdlib.h>

#include "model/diagram/grid.h"

#define TRACK_GAP 16
#define COLUMN_GAP 16
#define ROW_GAP 20

typedef struct {
    int64_t width, middle;
    int64_t tracks[2]; /* how many lie on each side */
} column;

typedef struct {
    int64_t height, middle;
} row;

typedef struct {
    cm_grid grid;
    column *columns;
    row *rows;
    int64_t (*track_of)[2]; /* by element and side: from 1 outwards, or 0 for none */
} layout;

static void claim_tracks(layout *l, uint32_t element)
{
    const cm_grid *grid = &l->grid;
    column *own = &l->columns[grid->column_of[element]];
    for (cm_side side = CM_INPUT; side <= CM_OUTPUT; side++)
        CM_FOR_FLOWS (f, grid->diagram, element, side)
            if (grid->wire_of[f] != grid->row_of[element] && !l->track_of[element][side])
                l->track_of[element][side] = ++own->tracks[side];
}

static void measure_grid(layout *l)
{
    const cm_grid *grid = &l->grid;
    for (uint32_t e = 0; e < grid->diagram->element_count; e++) {
        const cm_element *element = &grid->diagram->elements[e];
        l->columns[grid->column_of[e]].width = CM_MAX(l->columns[grid->column_of[e]].width, element->width);
        l->rows[grid->row_of[e]].height = CM_MAX(l->rows[grid->row_of[e]].height, element->height);
        claim_tracks(l, e);
    }
    int64_t x = CM_DIAGRAM_MARGIN, y = CM_DIAGRAM_MARGIN;
    for (column *c = l->columns; c < l->columns + grid->column_count; c++) {
        c->middle = x + COLUMN_GAP + c->tracks[CM_INPUT] * TRACK_GAP + c->width / 2;
        x = c->middle + c->width / 2 + c->tracks[CM_OUTPUT] * TRACK_GAP + COLUMN_GAP;
    }
    for (row *r = l->rows + grid->first_row; r <= l->rows + grid->last_row; r++) {
        r->middle = y + r->height / 2;
        y += r->height + ROW_GAP;
    }
}

static int64_t track_x(const layout *l, uint32_t element, cm_side side)
{
    const column *own = &l->columns[l->grid.column_of[element]];
    int64_t distance = own->width / 2 + l->track_of[element][side] * TRACK_GAP + COLUMN_GAP / 2;
    return side == CM_INPUT ? own->middle - distance : own->middle + distance;
}

static void draw_flow(const layout *l, uint32_t id)
{
    cm_flow *flow = &l->grid.diagram->flows[id];
    const cm_element *from = &l->grid.diagram->elements[flow->source];
    const cm_element *to = &l->grid.diagram->elements[flow->target];
    int64_t out = track_x(l, flow->source, CM_OUTPUT), in = track_x(l, flow->target, CM_INPUT);
    int64_t wire = l->rows[l->grid.wire_of[id]].middle;
    const cm_point points[] = {{from->middle.x + from->width / 2, from->middle.y},
                               {out, from->middle.y},
                               {out, wire},
                               {in, wire},
                               {in, to->middle.y},
                               {to->middle.x - to->width / 2, to->middle.y}};
    flow->point_count = 0;
    for (size_t i = 0; i < CM_COUNT_OF(points); i++)
        cm_flow_lead_to(flow, points[i]);
}

static bool draw(layout *l, cm_error *err)
{
    cm_diagram *diagram = l->grid.diagram;
    l->columns = cm_allocate(l->grid.column_count, sizeof *l->columns, err);
    l->rows = cm_allocate(l->grid.last_row + (size_t)1, sizeof *l->rows, err);
    l->track_of = cm_allocate(diagram->element_count, sizeof *l->track_of, err);
    if (!cm_ok(err))
        return false;
    measure_grid(l);
    for (size_t e = 0; e < diagram->element_count; e++)
        diagram->elements[e].middle =
            (cm_point){l->columns[l->grid.column_of[e]].middle, l->rows[l->grid.row_of[e]].middle};
    for (uint32_t f = 0; f < diagram->flow_count; f++)
        draw_flow(l, f);
    return true;
}

bool cm_diagram_lay_out(cm_diagram *diagram, cm_error *err)
{
    layout l = {.grid = {.diagram = diagram}};
    l.grid.column_of = cm_allocate(diagram->element_count, sizeof *l.grid.column_of, err);
    l.grid.row_of = cm_allocate(diagram->element_count, sizeof *l.grid.row_of, err);
    l.grid.wire_of = cm_allocate(diagram->flow_count, sizeof *l.grid.wire_of, err);
    bool ok = cm_ok(err) && cm_grid_choose_columns(&l.grid, err) && cm_grid_choose_rows(&l.grid, err) &&
              draw(&l, err);
    free(l.grid.column_of);
    free(l.grid.row_of);
    free(l.grid.wire_of);
    free(l.columns);
    free(l.rows);
    free(l.track_of);
    return ok;
}
