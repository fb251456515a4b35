#include <stdlib.h>

#include "model/diagram/grid.h"

typedef struct {
    const cm_diagram *diagram;
    uint32_t *heaviest_first; /* the flows, by source and then by falling weight */
    uint32_t *cursor;         /* by element: its next flow in that list */
    uint32_t *stack, *left;   /* `left` lists the elements as the search leaves them */
    uint32_t *left_at;        /* by element: its index there */
    bool *seen;
    uint32_t left_count;
} search;

static int by_source_and_weight(const void *left, const void *right, void *flows)
{
    const cm_flow *a = (const cm_flow *)flows + cm_load32(left),
                  *b = (const cm_flow *)flows + cm_load32(right);
    if (a->source != b->source)
        return CM_COMPARE(a->source, b->source);
    return a->weight != b->weight ? CM_COMPARE(b->weight, a->weight) : CM_COMPARE(a, b);
}

static void order_flows(search *s)
{
    const cm_diagram *diagram = s->diagram;
    for (uint32_t f = 0; f < diagram->flow_count; f++)
        s->heaviest_first[f] = f;
    qsort_r(s->heaviest_first, diagram->flow_count, sizeof(uint32_t), by_source_and_weight, diagram->flows);
    for (size_t e = 1; e <= diagram->element_count; e++)
        s->cursor[e] = s->cursor[e - 1] + diagram->elements[e - 1].flow_count[CM_OUTPUT];
}

static uint32_t next_target(search *s, uint32_t element)
{
    if (s->cursor[element] == s->diagram->flow_count)
        return CM_NO_ID;
    const cm_flow *flow = &s->diagram->flows[s->heaviest_first[s->cursor[element]]];
    if (flow->source != element)
        return CM_NO_ID;
    s->cursor[element]++;
    return flow->target;
}

/* Depth first along the heaviest flows, so that it is light ones which close the cycles. */
static void search_from(search *s, uint32_t seed)
{
    size_t depth = 0;
    s->stack[depth++] = seed;
    s->seen[seed] = true;
    while (depth) {
        uint32_t element = s->stack[depth - 1], next = next_target(s, element);
        if (next == CM_NO_ID) {
            s->left_at[element] = s->left_count;
            s->left[s->left_count++] = element;
            depth--;
        } else if (!s->seen[next]) {
            s->seen[next] = true;
            s->stack[depth++] = next;
        }
    }
}

static void follow_longest_paths(const search *s, cm_grid *grid)
{
    for (uint32_t i = s->left_count; i--;) {
        uint32_t element = s->left[i], next_column = grid->column_of[element] + 1;
        CM_FOR_FLOWS (f, s->diagram, element, CM_OUTPUT) {
            uint32_t target = s->diagram->flows[f].target;
            if (s->left_at[target] < i)
                grid->column_of[target] = CM_MAX(grid->column_of[target], next_column);
        }
        if (element != CM_DIAGRAM_END)
            grid->column_count = CM_MAX(grid->column_count, next_column + 1);
    }
    grid->column_of[CM_DIAGRAM_END] = grid->column_count - 1;
}

bool cm_grid_choose_columns(cm_grid *grid, cm_error *err)
{
    size_t count = grid->diagram->element_count;
    search s = {.diagram = grid->diagram};
    s.heaviest_first = cm_allocate(grid->diagram->flow_count, sizeof *s.heaviest_first, err);
    s.cursor = cm_allocate(count + 1, sizeof *s.cursor, err);
    s.stack = cm_allocate(count, sizeof *s.stack, err);
    s.left = cm_allocate(count, sizeof *s.left, err);
    s.left_at = cm_allocate(count, sizeof *s.left_at, err);
    s.seen = cm_allocate(count, sizeof *s.seen, err);
    if (cm_ok(err)) {
        order_flows(&s);
        for (uint32_t e = 0; e < count; e++)
            if (!s.seen[e])
                search_from(&s, e);
        follow_longest_paths(&s, grid);
    }
    free(s.heaviest_first);
    free(s.cursor);
    free(s.stack);
    free(s.left);
    free(s.left_at);
    free(s.seen);
    return cm_ok(err);
}
