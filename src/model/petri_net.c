#include "model/petri_net.h"

#include <stdlib.h>

uint32_t cm_net_add_place(cm_net *net, uint32_t initial, uint32_t final, cm_error *err)
{
    if (!cm_ok(err) || !CM_RESERVE(net->places, net->place_capacity, net->place_count + 1, err))
        return CM_NO_ID;
    net->places[net->place_count] = (cm_place){.initial = initial, .final = final};
    return (uint32_t)net->place_count++;
}

static uint32_t add_transition(cm_net *net, uint32_t label, cm_error *err)
{
    if (!cm_ok(err) ||
        !CM_RESERVE(net->transitions, net->transition_capacity, net->transition_count + 1, err))
        return CM_NO_ID;
    net->transitions[net->transition_count] = (cm_transition){.label = label};
    return (uint32_t)net->transition_count++;
}

uint32_t cm_net_add_visible(cm_net *net, cm_text label, cm_error *err)
{
    return add_transition(net, cm_dictionary_add(&net->labels, label, err), err);
}

uint32_t cm_net_add_silent(cm_net *net, cm_error *err)
{
    return add_transition(net, CM_SILENT, err);
}

void cm_net_add_arc(cm_net *net, cm_arc arc, cm_error *err)
{
    if (cm_ok(err) && CM_RESERVE(net->arcs, net->arc_capacity, net->arc_count + 1, err))
        net->arcs[net->arc_count++] = arc;
}

void cm_net_connect(cm_net *net, uint32_t transition, cm_side side, uint32_t place, cm_error *err)
{
    cm_net_add_arc(net, (cm_arc){transition, place, 1, side}, err);
}

static int by_transition(const void *left, const void *right)
{
    const cm_arc *a = left, *b = right;
    if (a->transition != b->transition)
        return CM_COMPARE(a->transition, b->transition);
    return a->side != b->side ? CM_COMPARE(a->side, b->side) : CM_COMPARE(a->place, b->place);
}

static int by_place(const void *left, const void *right)
{
    const cm_arc *a = left, *b = right;
    if (a->place != b->place)
        return CM_COMPARE(a->place, b->place);
    return a->side != b->side ? CM_COMPARE(a->side, b->side) : CM_COMPARE(a->transition, b->transition);
}

static bool merge_equal_arcs(cm_net *net, cm_error *err)
{
    qsort(net->arcs, net->arc_count, sizeof *net->arcs, by_transition);
    size_t last = 0;
    for (size_t i = 1; i < net->arc_count; i++) {
        if (by_transition(&net->arcs[last], &net->arcs[i]) != 0)
            net->arcs[++last] = net->arcs[i];
        else if ((net->arcs[last].weight += net->arcs[i].weight) > CM_MAX_TOKENS)
            return cm_fail(err, "the arcs between a place and a transition move more than %d tokens",
                           CM_MAX_TOKENS);
    }
    net->arc_count = last + 1;
    return true;
}

static void extend(cm_arcs *arcs, const cm_arc *next)
{
    if (arcs->count++ == 0)
        arcs->items = next;
}

bool cm_net_seal(cm_net *net, cm_error *err)
{
    if (!cm_ok(err) || net->arc_count == 0)
        return cm_ok(err);
    if (!merge_equal_arcs(net, err))
        return false;
    net->arcs_by_place = cm_allocate(net->arc_count, sizeof *net->arcs, err);
    if (!net->arcs_by_place)
        return false;
    memcpy(net->arcs_by_place, net->arcs, net->arc_count * sizeof *net->arcs);
    qsort(net->arcs_by_place, net->arc_count, sizeof *net->arcs, by_place);
    for (size_t i = 0; i < net->arc_count; i++) {
        const cm_arc *arc = &net->arcs[i];
        cm_transition *transition = &net->transitions[arc->transition];
        extend(arc->side == CM_INPUT ? &transition->inputs : &transition->outputs, arc);
        arc = &net->arcs_by_place[i];
        cm_place *place = &net->places[arc->place];
        extend(arc->side == CM_INPUT ? &place->consumers : &place->producers, arc);
    }
    return true;
}

void cm_net_free(cm_net *net)
{
    cm_dictionary_free(&net->labels);
    free(net->places);
    free(net->transitions);
    free(net->arcs);
    free(net->arcs_by_place);
    *net = (cm_net){0};
}
