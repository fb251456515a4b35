/* The equation is solved only for the states that come to the front. Until then a state has the bound that
 * its parent's prices give. */
#include "conform/guided_search.h"

#include <math.h>
#include <stdlib.h>

#define HIGHEST_ESTIMATE 1e9

/* Among equal estimates it goes depth first, along the equation's solution. */
static bool comes_first(const cm_lead *a, const cm_lead *b)
{
    if (a->estimate != b->estimate)
        return a->estimate < b->estimate;
    if (a->position != b->position)
        return a->position > b->position;
    return a->is_planned != b->is_planned ? a->is_planned : a->state > b->state;
}

static void push(cm_guided_search *g, cm_lead lead, cm_error *err)
{
    if (!CM_RESERVE(g->leads, g->lead_capacity, g->lead_count + 1, err))
        return;
    size_t at = g->lead_count++;
    for (; at && comes_first(&lead, &g->leads[(at - 1) / 2]); at = (at - 1) / 2)
        g->leads[at] = g->leads[(at - 1) / 2];
    g->leads[at] = lead;
}

static cm_lead pop(cm_guided_search *g)
{
    cm_lead first = g->leads[0], last = g->leads[--g->lead_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < g->lead_count; at = child) {
        child += child + 1 < g->lead_count && comes_first(&g->leads[child + 1], &g->leads[child]);
        if (!comes_first(&g->leads[child], &last))
            break;
        g->leads[at] = g->leads[child];
    }
    g->leads[at] = last;
    return first;
}

/* Costs are whole, so a bound may be rounded up. */
static uint32_t estimate_of(cm_lead lead, double rest)
{
    return (uint32_t)CM_CLAMP(lead.cost + ceil(rest - CM_SIMPLEX_SLACK), lead.estimate, HIGHEST_ESTIMATE);
}

/* Fills in the lead's state and position. */
static void arrive(cm_guided_search *g, cm_state state, cm_lead lead, cm_error *err)
{
    if (cm_states_add(&g->states, state, err) && CM_RESERVE(g->costs, g->cost_capacity, g->states.count, err))
        g->costs[g->states.count - 1] = UINT32_MAX;
    if (!cm_ok(err))
        return;
    lead.state = cm_states_find(&g->states, state);
    lead.position = state.position;
    if (lead.cost >= g->costs[lead.state])
        return;
    g->costs[lead.state] = lead.cost;
    g->states.items[lead.state] = state;
    push(g, lead, err);
}

/* `rest` is the equation's bound for `from`. */
static void try_move(cm_guided_search *g, const cm_search *s, cm_lead from, double rest, cm_move_kind kind,
                     cm_firing firing)
{
    cm_state next = cm_search_after(s, g->states.items[from.state], from.state, kind, firing);
    size_t column = cm_equation_column(&g->equation, next.move);
    cm_lead lead = {
        .estimate = estimate_of(from, rest + cm_simplex_penalty(&g->equation.lp, column)),
        .cost = from.cost + cm_move_cost(next.move),
        .is_planned = cm_simplex_amount(&g->equation.lp, column) > CM_SIMPLEX_SLACK,
    };
    lead.estimate = CM_MAX(lead.estimate, lead.cost);
    arrive(g, next, lead, s->err);
}

static void expand(cm_guided_search *g, const cm_search *s, cm_lead lead, double rest)
{
    cm_state from = g->states.items[lead.state];
    if (from.position < s->trace.length)
        try_move(g, s, lead, rest, CM_MOVE_INSERTED, (cm_firing){0, from.marking});
    cm_firings firings = cm_search_firings(s, from);
    for (size_t i = firings.count; i--;) {
        uint32_t label = cm_search_label(s, firings.items[i]);
        try_move(g, s, lead, rest, label == CM_SILENT ? CM_MOVE_SILENT : CM_MOVE_SKIPPED, firings.items[i]);
        if (label == cm_search_goal(s, from))
            try_move(g, s, lead, rest, CM_MOVE_MATCHED, firings.items[i]);
    }
}

static void examine(cm_guided_search *g, const cm_search *s, cm_lead lead)
{
    double rest = cm_equation_bound(&g->equation, g->states.items[lead.state]);
    if (isinf(rest))
        return;
    if (estimate_of(lead, rest) > lead.estimate) {
        lead.estimate = estimate_of(lead, rest);
        push(g, lead, s->err);
    } else {
        expand(g, s, lead, rest);
    }
}

bool cm_guided_open(cm_guided_search *guided, const cm_search *search)
{
    *guided = (cm_guided_search){0};
    if (!cm_equation_open(&guided->equation, search))
        return false;

    arrive(guided, cm_search_start(search), (cm_lead){0}, search->err);
    return cm_ok(search->err);
}

cm_search_end cm_guided_continue(cm_guided_search *guided, const cm_search *search, uint64_t max_states,
                                 uint64_t most_work)
{
    cm_guided_search *g = guided;
    while (g->states.count <= max_states && g->equation.lp.work <= most_work && cm_ok(search->err)) {
        if (g->lead_count == 0)
            return CM_SEARCH_EXHAUSTED;
        cm_lead lead = pop(g);
        if (lead.cost > g->costs[lead.state])
            continue;
        if (cm_search_is_complete(search, g->states.items[lead.state])) {
            g->goal = lead.state;
            return CM_SEARCH_FOUND;
        }
        examine(g, search, lead);
    }
    return CM_SEARCH_GAVE_UP;
}

void cm_guided_free(cm_guided_search *guided)
{
    cm_equation_free(&guided->equation);
    cm_states_free(&guided->states);
    free(guided->costs);
    free(guided->leads);
    *guided = (cm_guided_search){0};
}
