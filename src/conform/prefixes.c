#include "conform/prefixes.h"

#include <stdlib.h>

#include "base/bitset.h"
#include "conform/silent_path.h"

#define WORK_PER_STEP 30 /* see cm_markings_work */

typedef struct {
    cm_prefixes *known;
    cm_states *states;
    cm_markings *markings;
    uint64_t max_states;
    size_t words; /* of a bitset of labels */
    cm_error *err;
} walk;

static uint32_t number_at(const cm_buffer *numbers, size_t index)
{
    return cm_load32(numbers->bytes + index * sizeof(uint32_t));
}

static uint64_t *zeroed_bitset(walk *w, cm_buffer *buffer)
{
    size_t size = w->words * sizeof(uint64_t);
    return cm_buffer_reserve(buffer, size, w->err) ? memset(buffer->bytes + buffer->length, 0, size) : NULL;
}

/* The labels that a marking allows, through silent steps. Valid until the next call; NULL on giving up. */
static const uint64_t *labels_allowed_by(walk *w, uint32_t marking)
{
    cm_prefixes *known = w->known;
    size_t studied = known->studied.count, size = w->words * sizeof(uint64_t);
    uint32_t id =
        cm_dictionary_add(&known->studied, (cm_text){(const char *)&marking, sizeof marking}, w->err);
    if (id < studied)
        return (const void *)(known->enabled.bytes + id * size);
    uint64_t *labels = id == CM_NO_ID ? NULL : zeroed_bitset(w, &known->enabled);
    for (uint32_t label = 0; labels && label < w->markings->net->labels.count; label++) {
        cm_state end;
        cm_search_end outcome =
            cm_find_silent_path(w->states, w->markings, marking, label, w->max_states, &end, w->err);
        if (outcome == CM_SEARCH_GAVE_UP)
            return NULL;
        if (outcome == CM_SEARCH_FOUND)
            cm_bitset_add(labels, label);
    }
    known->enabled.length += labels ? size : 0;
    return labels;
}

/* The id of the set of markings in the draft. CM_NO_ID on giving up. */
static uint32_t add_set(walk *w)
{
    cm_prefixes *known = w->known;
    size_t count = known->sets.count;
    uint32_t id = cm_dictionary_add(&known->sets, cm_buffer_text(&known->draft), w->err);
    if (id != count)
        return id;
    cm_text set = cm_dictionary_text(&known->sets, id);
    known->draft.length = 0;
    uint64_t *all = zeroed_bitset(w, &known->draft);
    for (size_t at = 0; all && at < set.length; at += sizeof(uint32_t)) {
        const uint64_t *labels = labels_allowed_by(w, cm_load32(set.bytes + at));
        if (!labels)
            return CM_NO_ID;
        cm_bitset_unite(all, labels, w->words);
    }
    uint32_t allowed = all ? (uint32_t)cm_bitset_count(all, w->words) : 0;
    return all && cm_buffer_append(&known->set_labels, &allowed, sizeof allowed, w->err) ? id : CM_NO_ID;
}

/* Drafts the markings that silent steps and then a label lead to. They are the states of position 1. */
static bool draft_successors(walk *w, cm_text set, uint32_t label)
{
    cm_states *states = w->states;
    cm_buffer *draft = &w->known->draft;
    cm_states_clear(states);
    draft->length = 0;
    for (size_t at = 0; at < set.length; at += sizeof(uint32_t))
        cm_states_add(states, (cm_state){.marking = cm_load32(set.bytes + at)}, w->err);
    for (size_t id = 0; id < states->count && states->count <= w->max_states; id++) {
        cm_state from = states->items[id];
        if (from.position) {
            cm_buffer_append(draft, &from.marking, sizeof from.marking, w->err);
            continue;
        }
        cm_firings firings = cm_markings_moves(w->markings, from.marking, label, CM_SILENT_STEPS, w->err);
        for (size_t i = 0; i < firings.count; i++) {
            bool arrives = w->markings->net->transitions[firings.items[i].transition].label == label;
            cm_states_add(states, (cm_state){.marking = firings.items[i].marking, .position = arrives},
                          w->err);
        }
    }
    qsort(draft->bytes, draft->length / sizeof(uint32_t), sizeof(uint32_t), cm_compare_ids);
    return states->count <= w->max_states && cm_ok(w->err);
}

static uint32_t set_after(walk *w, uint32_t set, uint32_t label)
{
    cm_prefixes *known = w->known;
    const uint32_t step[] = {set, label};
    size_t count = known->steps.count;
    uint32_t id = cm_dictionary_add(&known->steps, (cm_text){(const char *)step, sizeof step}, w->err);
    if (id < count)
        return number_at(&known->step_sets, id);
    if (id == CM_NO_ID || !draft_successors(w, cm_dictionary_text(&known->sets, set), label))
        return CM_NO_ID;
    uint32_t next = add_set(w);
    return cm_buffer_append(&known->step_sets, &next, sizeof next, w->err) ? next : CM_NO_ID;
}

bool cm_count_prefixes(cm_prefixes *prefixes, cm_states *states, cm_markings *markings, cm_labels trace,
                       uint64_t max_states, cm_prefix_counts *counts, cm_error *err)
{
    walk w = {prefixes, states, markings, max_states, cm_bitset_words(markings->net->labels.count), err};
    *counts = (cm_prefix_counts){0};
    prefixes->draft.length = 0;
    if (!cm_buffer_append(&prefixes->draft, &markings->initial, sizeof markings->initial, err))
        return false;
    uint32_t set = add_set(&w);
    while (set != CM_NO_ID && counts->replayed < trace.length) {
        uint32_t label = trace.labels[counts->replayed];
        counts->allowed += number_at(&prefixes->set_labels, set);
        if (label == CM_NO_ID || !cm_markings_work(markings, WORK_PER_STEP, err))
            break;
        set = set_after(&w, set, label);
        if (set == CM_NO_ID || cm_dictionary_text(&prefixes->sets, set).length == 0)
            break;
        counts->replayed++;
    }
    return set != CM_NO_ID && cm_ok(err);
}

size_t cm_prefixes_size(const cm_prefixes *prefixes)
{
    return cm_dictionary_size(&prefixes->sets) + cm_dictionary_size(&prefixes->steps) +
           cm_dictionary_size(&prefixes->studied) + prefixes->set_labels.capacity +
           prefixes->step_sets.capacity + prefixes->enabled.capacity;
}

void cm_prefixes_free(cm_prefixes *prefixes)
{
    cm_dictionary_free(&prefixes->sets);
    cm_dictionary_free(&prefixes->steps);
    cm_dictionary_free(&prefixes->studied);
    cm_buffer_free(&prefixes->set_labels);
    cm_buffer_free(&prefixes->step_sets);
    cm_buffer_free(&prefixes->enabled);
    cm_buffer_free(&prefixes->draft);
}
