/* What a net allows after each prefix of a trace, over all the runs that have that prefix: the model's share
 * in ETC precision (Muñoz-Gama and Carmona). */
#pragma once

#include "conform/alignment.h"

typedef struct {
    uint64_t replayed; /* the length of the longest prefix that the net can do */
    uint64_t allowed;  /* the labels that may come next, summed over those prefixes that are proper */
} cm_prefix_counts;

/* What was learned from earlier traces. Zeroed is empty. Free it when the markings are forgotten. */
typedef struct {
    cm_dictionary sets;    /* of markings: all that a prefix can lead to */
    cm_buffer set_labels;  /* for each set, how many labels it allows */
    cm_dictionary steps;   /* a set and a label */
    cm_buffer step_sets;   /* for each step, the set that it leads to */
    cm_dictionary studied; /* markings */
    cm_buffer enabled;     /* for each of those, a bitset of the labels that it allows */
    cm_buffer draft;
} cm_prefixes;

/* False if a search passed `max_states`, and on failure. After that, `prefixes` may only be freed. */
bool cm_count_prefixes(cm_prefixes *prefixes, cm_states *states, cm_markings *markings, cm_labels trace,
                       uint64_t max_states, cm_prefix_counts *counts, cm_error *err);

size_t cm_prefixes_size(const cm_prefixes *prefixes);
void cm_prefixes_free(cm_prefixes *prefixes);
