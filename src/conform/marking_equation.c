/* The columns are the transitions alone, then the events alone, then the two together. */
#include "conform/marking_equation.h"

#include <stdlib.h>

static void add_effect(cm_simplex *lp, const cm_transition *transition, cm_error *err)
{
    for (size_t i = 0; i < transition->inputs.count; i++) {
        const cm_arc *arc = &transition->inputs.items[i];
        cm_simplex_add_entry(lp, (cm_coefficient){arc->place, -(double)arc->weight}, err);
    }
    for (size_t i = 0; i < transition->outputs.count; i++) {
        const cm_arc *arc = &transition->outputs.items[i];
        cm_simplex_add_entry(lp, (cm_coefficient){arc->place, arc->weight}, err);
    }
}

static void add_columns(cm_equation *e, const cm_net *net, cm_error *err)
{
    for (size_t t = 0; t < net->transition_count; t++) {
        add_effect(&e->lp, &net->transitions[t], err);
        cm_simplex_end_column(&e->lp, net->transitions[t].label != CM_SILENT, err);
    }
    for (uint32_t row = (uint32_t)net->place_count; row < e->lp.rows; row++) {
        cm_simplex_add_entry(&e->lp, (cm_coefficient){row, 1}, err);
        cm_simplex_end_column(&e->lp, 1, err);
    }
    for (size_t t = 0; t < net->transition_count; t++) {
        uint32_t label = net->transitions[t].label;
        if (label == CM_SILENT || e->row_of[label] == CM_NO_ID)
            continue;
        e->matched_column[t] = (uint32_t)e->lp.column_count;
        add_effect(&e->lp, &net->transitions[t], err);
        cm_simplex_add_entry(&e->lp, (cm_coefficient){e->row_of[label], 1}, err);
        cm_simplex_end_column(&e->lp, 0, err);
    }
}

/* Returns the number of rows. */
static size_t assign_rows(cm_equation *e, const cm_net *net, cm_labels trace)
{
    size_t rows = net->place_count;
    for (size_t label = 0; label < net->labels.count; label++)
        e->row_of[label] = CM_NO_ID;
    for (size_t i = 0; i < trace.length; i++)
        if (trace.labels[i] != CM_NO_ID && e->row_of[trace.labels[i]] == CM_NO_ID)
            e->row_of[trace.labels[i]] = (uint32_t)rows++;
    return rows;
}

bool cm_equation_open(cm_equation *equation, const cm_search *search)
{
    cm_equation *e = equation;
    const cm_net *net = search->markings->net;
    *e = (cm_equation){.search = search, .position = (uint32_t)search->trace.length};
    e->row_of = cm_allocate(net->labels.count, sizeof *e->row_of, search->err);
    size_t rows = e->row_of ? assign_rows(e, net, search->trace) : SIZE_MAX;
    if (rows > CM_SIMPLEX_MOST_ROWS)
        return false;
    e->matched_column = cm_allocate(net->transition_count, sizeof *e->matched_column, search->err);
    e->events_left = cm_allocate(rows, sizeof *e->events_left, search->err);
    e->wanted = cm_allocate(rows + net->place_count, sizeof *e->wanted, search->err);
    if (cm_simplex_open(&e->lp, rows, search->err))
        add_columns(e, net, search->err);
    return cm_ok(search->err);
}

void cm_equation_free(cm_equation *equation)
{
    cm_simplex_free(&equation->lp);
    free(equation->row_of);
    free(equation->matched_column);
    free(equation->events_left);
    free(equation->wanted);
    *equation = (cm_equation){0};
}

static void move_to(cm_equation *e, uint32_t position)
{
    const uint32_t *labels = e->search->trace.labels;
    e->lp.work += CM_MAX(position, e->position) - CM_MIN(position, e->position);
    for (; e->position < position; e->position++)
        if (labels[e->position] != CM_NO_ID)
            e->events_left[e->row_of[labels[e->position]]]--;
    while (e->position > position)
        if (labels[--e->position] != CM_NO_ID)
            e->events_left[e->row_of[labels[e->position]]]++;
}

static size_t add_tokens(cm_coefficient *entries, cm_marking marking, double sign)
{
    for (size_t i = 0; i < marking.count; i++)
        entries[i] = (cm_coefficient){marking.items[i].place, sign * marking.items[i].count};
    return marking.count;
}

double cm_equation_bound(cm_equation *equation, cm_state state)
{
    cm_equation *e = equation;
    cm_markings *markings = e->search->markings;
    move_to(e, state.position);
    size_t count = add_tokens(e->wanted, cm_marking_of(markings, markings->final), 1);
    count += add_tokens(e->wanted + count, cm_marking_of(markings, state.marking), -1);
    for (uint32_t row = (uint32_t)markings->net->place_count; row < e->lp.rows; row++)
        if (e->events_left[row])
            e->wanted[count++] = (cm_coefficient){row, e->events_left[row]};
    double bound = cm_simplex_bound(&e->lp, e->wanted, count);
    cm_markings_work(markings, e->lp.work - e->work_told, e->search->err);
    e->work_told = e->lp.work;
    return bound;
}

size_t cm_equation_column(const cm_equation *equation, cm_move move)
{
    const cm_search *search = equation->search;
    const cm_net *net = search->markings->net;
    if (cm_move_kind_of(move) == CM_MOVE_INSERTED)
        return net->transition_count + equation->row_of[search->trace.labels[equation->position]] -
               net->place_count;
    uint32_t transition = cm_move_transition(move);
    return cm_move_kind_of(move) == CM_MOVE_MATCHED ? equation->matched_column[transition] : transition;
}
