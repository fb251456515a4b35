/* Process trees. A parent is numbered before its children, so plain loops do the work of recursion. */
#pragma once

#include "model/petri_net.h"

typedef enum {
    CM_TREE_SILENT,
    CM_TREE_ACTIVITY,
    CM_TREE_SEQUENCE,
    CM_TREE_CHOICE,
    CM_TREE_PARALLEL,
    CM_TREE_LOOP, /* the first child is the body; each other one is a way to redo it */
    CM_TREE_OR    /* one or more of the children, in parallel */
} cm_tree_kind;

/* Links that lead nowhere are CM_NO_ID. */
typedef struct {
    cm_tree_kind kind;
    uint32_t label; /* of an activity: an id of the tree's labels */
    uint32_t parent, first_child, last_child, next_sibling;
} cm_tree_node;

/* Node 0 is the root. Zeroed is empty. */
typedef struct {
    cm_dictionary labels;
    cm_tree_node *nodes;
    size_t count, capacity;
} cm_tree;

/* Adds a last child, or with CM_NO_ID for `parent` the root. Does nothing once `err` holds a failure. */
uint32_t cm_tree_add(cm_tree *tree, uint32_t parent, cm_tree_kind kind, cm_error *err);
uint32_t cm_tree_add_activity(cm_tree *tree, uint32_t parent, cm_text label, cm_error *err);

/* The node after `node` when parents come before children and children keep their order, or CM_NO_ID. */
uint32_t cm_tree_next(const cm_tree *tree, uint32_t node);

/* Flattens nested equal operators, and drops those with one child and the silent steps that
 * change nothing. */
bool cm_tree_tidy(cm_tree *tree, cm_error *err);

/* A sound workflow net with the tree's language. Free `net` even on failure. */
bool cm_tree_to_net(const cm_tree *tree, cm_net *net, cm_error *err);

void cm_tree_free(cm_tree *tree);

#define CM_FOR_CHILDREN(child, tree, node)                                      \
    for (uint32_t child = (tree)->nodes[node].first_child; (child) != CM_NO_ID; \
         (child) = (tree)->nodes[child].next_sibling)
