/* Murata's fusion of series places. A silent transition that only passes a token on can go, and its two
 * places become one, if it is the only way out of the first or the only way into the second. */
#include <stdlib.h>

#include "model/petri_net.h"

/* The places that have become one form a tree, whose root has their counts. */
typedef struct {
    uint32_t parent, copy;
    size_t ways_in, ways_out; /* the initial and the final marking count too */
} fused_place;

static uint32_t root_of(fused_place *places, uint32_t place)
{
    while (places[place].parent != place)
        place = places[place].parent = places[places[place].parent].parent;
    return place;
}

static bool only_passes_on(const cm_transition *transition)
{
    return transition->label == CM_SILENT && transition->inputs.count == 1 &&
           transition->outputs.count == 1 && transition->inputs.items[0].weight == 1 &&
           transition->outputs.items[0].weight == 1;
}

/* Whether the transition is needless afterwards. */
static bool fuse_around(fused_place *places, const cm_transition *transition)
{
    if (!only_passes_on(transition))
        return false;
    uint32_t from = root_of(places, transition->inputs.items[0].place);
    uint32_t to = root_of(places, transition->outputs.items[0].place);
    if (from != to) {
        if (places[from].ways_out > 1 && places[to].ways_in > 1)
            return false;
        places[to].parent = from;
        places[from].ways_in += places[to].ways_in;
        places[from].ways_out += places[to].ways_out;
    }
    places[from].ways_in--;
    places[from].ways_out--;
    return true;
}

static void copy_places(const cm_net *net, fused_place *places, cm_net *fused, cm_error *err)
{
    for (uint32_t p = 0; p < net->place_count; p++)
        if (places[p].parent == p)
            places[p].copy = cm_net_add_place(fused, 0, 0, err);
    for (uint32_t p = 0; cm_ok(err) && p < net->place_count; p++) {
        cm_place *copy = &fused->places[places[root_of(places, p)].copy];
        copy->initial += net->places[p].initial;
        copy->final += net->places[p].final;
        copy->is_bookkeeping |= net->places[p].is_bookkeeping;
    }
}

static void copy_transition(const cm_net *net, const cm_transition *transition, fused_place *places,
                            cm_net *fused, cm_error *err)
{
    uint32_t copy = transition->label == CM_SILENT
                        ? cm_net_add_silent(fused, err)
                        : cm_net_add_visible(fused, cm_dictionary_text(&net->labels, transition->label), err);
    if (copy == CM_NO_ID)
        return;
    fused->transitions[copy].shape = transition->shape;
    for (cm_side side = CM_INPUT; side <= CM_OUTPUT; side++) {
        cm_arcs arcs = side == CM_INPUT ? transition->inputs : transition->outputs;
        for (const cm_arc *arc = arcs.items; arcs.count--; arc++)
            cm_net_add_arc(fused, (cm_arc){copy, places[root_of(places, arc->place)].copy, arc->weight, side},
                           err);
    }
}

bool cm_net_fuse(const cm_net *net, cm_net *fused, cm_error *err)
{
    *fused = (cm_net){.has_single_blanks = net->has_single_blanks};
    fused_place *places = cm_allocate(net->place_count, sizeof *places, err);
    bool *needless = cm_allocate(net->transition_count, sizeof *needless, err);
    if (places && needless) {
        for (uint32_t p = 0; p < net->place_count; p++) {
            const cm_place *place = &net->places[p];
            places[p] = (fused_place){p, CM_NO_ID, place->producers.count + place->initial,
                                      place->consumers.count + place->final};
        }
        for (size_t t = 0; t < net->transition_count; t++)
            needless[t] = fuse_around(places, &net->transitions[t]);
        copy_places(net, places, fused, err);
        for (size_t t = 0; t < net->transition_count; t++)
            if (!needless[t])
                copy_transition(net, &net->transitions[t], places, fused, err);
    }
    free(places);
    free(needless);
    return cm_net_seal(fused, err);
}
