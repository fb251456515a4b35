/* Optimal alignments: the fewest skipped and inserted steps that make a trace a complete run of a net. */
#pragma once

#include "conform/plain_search.h"

/* Working space, and the last alignment that was found. Zeroed is ready. */
typedef struct {
    uint64_t cost;
    cm_move *moves;
    size_t move_count, move_capacity;
    bool takes_any; /* the choice among equally good alignments does not matter */
    cm_plain_search plain;
} cm_aligner;

/* Gives up beyond `max_states` pairs of a marking and a position in the trace, and on failure. The outcome,
 * and the choice among equally good alignments, depend on the net and the trace alone. */
cm_search_end cm_align(cm_aligner *aligner, cm_markings *markings, cm_labels trace, uint64_t max_states,
                       cm_error *err);

void cm_aligner_free(cm_aligner *aligner);
