#include "conform/markings.h"

#include <stdlib.h>

/* See cm_markings_work. */
#define WORK_PER_MARKING 150
#define WORK_PER_PLACE 10

static uint32_t add_draft(cm_markings *markings, size_t count, cm_error *err)
{
    if (cm_markings_size(markings) > markings->memory) {
        cm_error_set(err, CM_FAILED,
                     "a search on the model needs more memory; raise --memory, or lower --max-states");
        return CM_NO_ID;
    }
    markings->work += WORK_PER_MARKING + WORK_PER_PLACE * count;
    cm_text bytes = {(const char *)markings->draft, count * sizeof *markings->draft};
    return cm_dictionary_add(&markings->known, bytes, err);
}

static uint32_t add_given_marking(cm_markings *markings, bool final, cm_error *err)
{
    size_t count = 0;
    for (uint32_t p = 0; p < markings->net->place_count; p++) {
        const cm_place *place = &markings->net->places[p];
        markings->draft[count] = (cm_tokens){p, final ? place->final : place->initial};
        count += markings->draft[count].count > 0;
    }
    return add_draft(markings, count, err);
}

bool cm_markings_open(cm_markings *markings, const cm_net *net, size_t memory, cm_error *err)
{
    cm_markings *m = markings;
    *m = (cm_markings){.net = net, .memory = memory, .most_work = UINT64_MAX};
    m->first_with_label = cm_allocate(net->labels.count, sizeof *m->first_with_label, err);
    m->next_with_label = cm_allocate(net->transition_count, sizeof *m->next_with_label, err);
    m->held = cm_allocate(net->place_count, sizeof *m->held, err);
    m->chosen = cm_allocate(net->transition_count, sizeof *m->chosen, err);
    m->is_chosen = cm_allocate(net->transition_count, sizeof *m->is_chosen, err);
    m->chosen_for = cm_allocate(net->place_count, sizeof *m->chosen_for, err);
    m->draft = cm_allocate(net->place_count + 1, sizeof *m->draft, err);
    if (!cm_ok(err))
        return false;
    for (size_t label = 0; label < net->labels.count; label++)
        m->first_with_label[label] = CM_NO_ID;
    for (uint32_t t = (uint32_t)net->transition_count; t--;) {
        uint32_t label = net->transitions[t].label;
        if (label != CM_SILENT) {
            m->next_with_label[t] = m->first_with_label[label];
            m->first_with_label[label] = t;
        }
    }
    m->initial = add_given_marking(m, false, err);
    m->final = add_given_marking(m, true, err);
    return cm_ok(err);
}

void cm_markings_free(cm_markings *markings)
{
    free(markings->first_with_label);
    free(markings->next_with_label);
    cm_dictionary_free(&markings->known);
    cm_dictionary_free(&markings->questions);
    free(markings->answer_ends);
    free(markings->answers);
    free(markings->held);
    free(markings->chosen);
    free(markings->is_chosen);
    free(markings->chosen_for);
    free(markings->draft);
    *markings = (cm_markings){0};
}

size_t cm_markings_size(const cm_markings *markings)
{
    size_t entry = sizeof(size_t) + 4 * sizeof(cm_dictionary_slot);
    return markings->known.bytes.length + markings->known.count * entry + markings->questions.bytes.length +
           markings->questions.count * (entry + sizeof(size_t)) + markings->answer_count * sizeof(cm_firing);
}

void cm_markings_forget(cm_markings *markings)
{
    cm_dictionary_truncate(&markings->known, markings->final + 1);
    cm_dictionary_free(&markings->questions);
    markings->answer_count = 0;
}

/* The tokens on a place. Places are asked for in ascending order, and `rest` moves along. */
static uint32_t tokens_on(cm_marking *rest, uint32_t place)
{
    while (rest->count && rest->items->place < place)
        *rest = (cm_marking){rest->items + 1, rest->count - 1};
    return rest->count && rest->items->place == place ? rest->items->count : 0;
}

uint64_t cm_marking_lack(cm_marking marking, cm_marking wanted)
{
    uint64_t lack = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        uint32_t held = tokens_on(&marking, wanted.items[i].place);
        lack += wanted.items[i].count - CM_MIN(held, wanted.items[i].count);
    }
    return lack;
}

uint64_t cm_counted_lack(const cm_net *net, cm_marking marking, cm_marking wanted)
{
    uint64_t lack = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        uint32_t held = tokens_on(&marking, wanted.items[i].place);
        if (!net->places[wanted.items[i].place].is_bookkeeping)
            lack += wanted.items[i].count - CM_MIN(held, wanted.items[i].count);
    }
    return lack;
}

cm_missing cm_markings_missing(const cm_markings *markings, uint32_t marking, uint32_t transition)
{
    cm_marking rest = cm_marking_of(markings, marking);
    cm_arcs inputs = markings->net->transitions[transition].inputs;
    cm_missing missing = {0};
    for (const cm_arc *arc = inputs.items; inputs.count--; arc++) {
        uint32_t held = tokens_on(&rest, arc->place), lack = arc->weight - CM_MIN(held, arc->weight);
        missing.all += lack;
        missing.counted += markings->net->places[arc->place].is_bookkeeping ? 0 : lack;
    }
    return missing;
}

uint32_t cm_markings_fire(cm_markings *markings, uint32_t marking, uint32_t transition, cm_error *err)
{
    cm_marking before = cm_marking_of(markings, marking);
    cm_arcs inputs = markings->net->transitions[transition].inputs;
    cm_arcs outputs = markings->net->transitions[transition].outputs;
    size_t count = 0;
    for (size_t b = 0, in = 0, out = 0; b < before.count || out < outputs.count;) {
        uint32_t place = CM_MIN(b < before.count ? before.items[b].place : CM_NO_ID,
                                out < outputs.count ? outputs.items[out].place : CM_NO_ID);
        uint64_t tokens = b < before.count && before.items[b].place == place ? before.items[b++].count : 0;
        while (in < inputs.count && inputs.items[in].place < place)
            in++;
        if (in < inputs.count && inputs.items[in].place == place)
            tokens -= CM_MIN(tokens, inputs.items[in].weight);
        if (out < outputs.count && outputs.items[out].place == place)
            tokens += outputs.items[out++].weight;
        if (tokens > UINT32_MAX) {
            cm_error_set(err, CM_FAILED, "the model is unbounded: a place gets more than 4 billion tokens");
            return CM_NO_ID;
        }
        markings->draft[count] = (cm_tokens){place, (uint32_t)tokens};
        count += tokens > 0;
    }
    return add_draft(markings, count, err);
}
