/* Fills the grid column by column. A row stays empty for a column after its tenant, unless what follows is
 * the tenant's own way on, so that two flows never seem to be one. */
#include <stdlib.h>

#include "model/diagram/grid.h"

/* Beyond this many rows from the wanted one, a new row is opened, which keeps the time linear. */
#define SEARCHED_ROWS 64

typedef enum { ELEMENT, FORWARD_WIRE, BACKWARD_WIRE } tenant_kind;

typedef struct {
    tenant_kind kind;
    uint32_t id, first_column, last_column;
    uint32_t guide; /* the flow that it would like to be in line with, or CM_NO_ID */
    uint64_t weight;
} tenant;

typedef struct {
    cm_grid *grid;
    uint32_t *free_from; /* by row: the column after its tenant's last, plus one; 0 if it never had one */
} allotment;

static tenant element_tenant(const cm_grid *grid, uint32_t id)
{
    tenant element = {ELEMENT, id, grid->column_of[id], grid->column_of[id], CM_NO_ID, 0};
    CM_FOR_FLOWS (f, grid->diagram, id, CM_INPUT) {
        const cm_flow *flow = &grid->diagram->flows[f];
        if (grid->column_of[flow->source] < element.first_column && flow->weight >= element.weight) {
            element.guide = f;
            element.weight = flow->weight;
        }
    }
    return element;
}

static bool has_wire(const cm_grid *grid, const cm_flow *flow)
{
    return grid->column_of[flow->source] + 1 != grid->column_of[flow->target];
}

static tenant wire_tenant(const cm_grid *grid, uint32_t id)
{
    const cm_flow *flow = &grid->diagram->flows[id];
    uint32_t from = grid->column_of[flow->source], to = grid->column_of[flow->target];
    return from < to ? (tenant){FORWARD_WIRE, id, from + 1, to - 1, id, flow->weight}
                     : (tenant){BACKWARD_WIRE, id, to, from, id, 0};
}

static int by_claim(const void *left, const void *right)
{
    const tenant *a = left, *b = right;
    if (a->first_column != b->first_column)
        return CM_COMPARE(a->first_column, b->first_column);
    if (a->weight != b->weight)
        return CM_COMPARE(b->weight, a->weight);
    if (a->kind != b->kind)
        return CM_COMPARE(a->kind, b->kind);
    /* Short wires stay inside long ones. */
    return a->last_column != b->last_column ? CM_COMPARE(a->last_column, b->last_column)
                                            : CM_COMPARE(a->id, b->id);
}

static uint32_t wanted_row(const cm_grid *grid, const tenant *t)
{
    if (t->guide == CM_NO_ID)
        return (uint32_t)(cm_grid_row_limit(grid->diagram) / 2);
    const cm_flow *flow = &grid->diagram->flows[t->guide];
    if (t->kind == ELEMENT && has_wire(grid, flow))
        return grid->wire_of[t->guide];
    return grid->row_of[t->kind == BACKWARD_WIRE ? flow->target : flow->source];
}

static uint32_t nearest_free_row(const allotment *a, const tenant *t)
{
    const cm_grid *grid = a->grid;
    uint32_t wanted = wanted_row(grid, t);
    bool continues = t->guide != CM_NO_ID && t->kind != BACKWARD_WIRE;
    if (a->free_from[wanted] <= t->first_column + continues)
        return wanted;
    for (uint32_t distance = 1; distance <= SEARCHED_ROWS; distance++) {
        if (a->free_from[wanted + distance] <= t->first_column)
            return wanted + distance;
        if (a->free_from[wanted - distance] <= t->first_column)
            return wanted - distance;
    }
    return wanted - grid->first_row < grid->last_row - wanted ? grid->first_row - 1 : grid->last_row + 1;
}

static void settle(allotment *a, const tenant *t)
{
    cm_grid *grid = a->grid;
    uint32_t row = nearest_free_row(a, t);
    (t->kind == ELEMENT ? grid->row_of : grid->wire_of)[t->id] = row;
    a->free_from[row] = t->last_column + 2;
    grid->first_row = CM_MIN(grid->first_row, row);
    grid->last_row = CM_MAX(grid->last_row, row);
}

/* A flow between neighbouring columns turns right after its source if that forks, and else before
 * its target. */
static void route_short_flows(cm_grid *grid)
{
    for (size_t f = 0; f < grid->diagram->flow_count; f++) {
        const cm_flow *flow = &grid->diagram->flows[f];
        bool forks = grid->diagram->elements[flow->source].flow_count[CM_OUTPUT] > 1;
        if (!has_wire(grid, flow))
            grid->wire_of[f] = grid->row_of[forks ? flow->target : flow->source];
    }
}

bool cm_grid_choose_rows(cm_grid *grid, cm_error *err)
{
    const cm_diagram *diagram = grid->diagram;
    allotment a = {grid, cm_allocate(cm_grid_row_limit(diagram), sizeof *a.free_from, err)};
    tenant *tenants = cm_allocate(diagram->element_count + diagram->flow_count, sizeof *tenants, err);
    if (cm_ok(err)) {
        size_t count = 0;
        for (uint32_t e = 0; e < diagram->element_count; e++)
            tenants[count++] = element_tenant(grid, e);
        for (uint32_t f = 0; f < diagram->flow_count; f++)
            if (has_wire(grid, &diagram->flows[f]))
                tenants[count++] = wire_tenant(grid, f);
        qsort(tenants, count, sizeof *tenants, by_claim);
        grid->first_row = grid->last_row = (uint32_t)(cm_grid_row_limit(diagram) / 2);
        for (size_t i = 0; i < count; i++)
            settle(&a, &tenants[i]);
        route_short_flows(grid);
    }
    free(a.free_from);
    free(tenants);
    return cm_ok(err);
}
