/* The Inductive Miner's cuts: ways to part the activities of a directly-follows graph. */
#pragma once

#include "base/bitset.h"
#include "discover/limits.h"
#include "model/process_tree.h"

#define CM_SET_WORDS ((CM_MAX_MINED_ACTIVITIES + 63) / 64)

typedef struct {
    uint64_t words[CM_SET_WORDS];
} cm_activity_set;

/* A directly-follows graph without its counts. Activities that are not members have no arcs. */
typedef struct {
    size_t size, words; /* activities are below `size`, and only so many words of a set are in use */
    cm_activity_set members, starts, ends;
    cm_activity_set after[CM_MAX_MINED_ACTIVITIES], before[CM_MAX_MINED_ACTIVITIES];
    cm_activity_set reach[CM_MAX_MINED_ACTIVITIES]; /* working space of the sequence cut */
} cm_follows;

typedef struct {
    cm_tree_kind kind;
    size_t group_count;
    uint16_t group_of[CM_MAX_MINED_ACTIVITIES]; /* groups are in the order of the operator's children */
} cm_cut;

/* Makes it a graph of `size` members and no arcs. */
void cm_follows_reset(cm_follows *graph, size_t size);

static inline void cm_follows_add(cm_follows *graph, size_t source, size_t target)
{
    cm_bitset_add(graph->after[source].words, target);
    cm_bitset_add(graph->before[target].words, source);
}

/* Tries choice, sequence, parallel and loop, in this order. */
bool cm_find_cut(cm_follows *graph, cm_cut *cut);

/* The sequence cut alone. The graph must be connected. */
bool cm_find_sequence_cut(cm_follows *graph, cm_cut *cut);
