/* The cost of an optimal alignment with a process tree that has each activity once, as the Inductive Miner's
 * do. Every event then belongs to one leaf, so parallel branches can be aligned apart, and no interleaving is
 * searched. */
#pragma once

#include "model/process_tree.h"
#include "model/variants.h"

typedef struct cm_tree_part cm_tree_part;
typedef struct cm_tree_event cm_tree_event;

/* Zeroed is empty. */
typedef struct {
    const cm_tree *tree;
    uint32_t *leaf_of;   /* by activity; CM_NO_ID if the tree lacks it */
    cm_tree_part *parts; /* by node */
    uint64_t work;       /* as for cm_markings_work */
    /* Of the variant at hand */
    uint32_t *touched;
    cm_tree_event *events;
    int32_t *scores;
    size_t touched_count, event_capacity, score_count;
    bool is_full;
} cm_tree_costs;

/* Borrows the tree, which has no CM_TREE_OR. Free it even on failure. */
bool cm_tree_costs_open(cm_tree_costs *costs, const cm_tree *tree, const cm_variant_log *log, cm_error *err);
void cm_tree_costs_free(cm_tree_costs *costs);

/* False on failure, and where a long variant in nested loops would take too much: that grows with the cube of
 * its length. */
bool cm_tree_cost(cm_tree_costs *costs, const cm_variant *variant, uint64_t *cost, cm_error *err);
