#include "model/process_tree.h"

#include <stdlib.h>

uint32_t cm_tree_add(cm_tree *tree, uint32_t parent, cm_tree_kind kind, cm_error *err)
{
    if (!cm_ok(err) || !CM_RESERVE(tree->nodes, tree->capacity, tree->count + 1, err))
        return CM_NO_ID;
    uint32_t id = (uint32_t)tree->count++;
    tree->nodes[id] = (cm_tree_node){kind, CM_NO_ID, parent, CM_NO_ID, CM_NO_ID, CM_NO_ID};
    if (parent == CM_NO_ID)
        return id;
    cm_tree_node *above = &tree->nodes[parent];
    if (above->first_child == CM_NO_ID)
        above->first_child = id;
    else
        tree->nodes[above->last_child].next_sibling = id;
    above->last_child = id;
    return id;
}

uint32_t cm_tree_add_activity(cm_tree *tree, uint32_t parent, cm_text label, cm_error *err)
{
    uint32_t id = cm_tree_add(tree, parent, CM_TREE_ACTIVITY, err);
    if (id != CM_NO_ID)
        tree->nodes[id].label = cm_dictionary_add(&tree->labels, label, err);
    return id;
}

uint32_t cm_tree_next(const cm_tree *tree, uint32_t node)
{
    if (tree->nodes[node].first_child != CM_NO_ID)
        return tree->nodes[node].first_child;
    while (node != CM_NO_ID && tree->nodes[node].next_sibling == CM_NO_ID)
        node = tree->nodes[node].parent;
    return node == CM_NO_ID ? CM_NO_ID : tree->nodes[node].next_sibling;
}

/* What tidying knows of a node of the old tree. */
typedef struct {
    uint32_t visible_children, silent_children;
    uint32_t home; /* the node of the new tree that takes its children */
} survey;

static bool is_visible(const cm_tree_node *node, const survey *seen)
{
    return node->kind == CM_TREE_ACTIVITY || seen->visible_children > 0;
}

static bool ignores_silence(cm_tree_kind kind)
{
    return kind == CM_TREE_SEQUENCE || kind == CM_TREE_PARALLEL;
}

static bool is_needless(const cm_tree_node *node, const survey *seen, cm_tree_kind above)
{
    bool one_child = seen->visible_children == 1 && (!seen->silent_children || ignores_silence(node->kind));
    return one_child || (node->kind == above && above != CM_TREE_LOOP);
}

/* Copies one node into `tidy`. `may_skip` marks the choices there that have their silent step. */
static void copy_node(const cm_tree *tree, uint32_t id, survey *surveys, cm_tree *tidy, bool *may_skip,
                      cm_error *err)
{
    const cm_tree_node *node = &tree->nodes[id];
    uint32_t home = id ? surveys[node->parent].home : CM_NO_ID;
    cm_tree_kind above = home == CM_NO_ID ? CM_TREE_SILENT : tidy->nodes[home].kind;
    if (node->kind == CM_TREE_ACTIVITY) {
        cm_tree_add_activity(tidy, home, cm_dictionary_text(&tree->labels, node->label), err);
    } else if (is_visible(node, &surveys[id])) {
        surveys[id].home =
            is_needless(node, &surveys[id], above) ? home : cm_tree_add(tidy, home, node->kind, err);
    } else if (id == 0) {
        cm_tree_add(tidy, home, CM_TREE_SILENT, err);
    } else if (surveys[node->parent].visible_children && !ignores_silence(tree->nodes[node->parent].kind) &&
               !may_skip[home]) {
        cm_tree_add(tidy, home, CM_TREE_SILENT, err);
        may_skip[home] = above == CM_TREE_CHOICE;
    }
}

bool cm_tree_tidy(cm_tree *tree, cm_error *err)
{
    cm_tree tidy = {0};
    survey *surveys = cm_allocate(tree->count, sizeof *surveys, err);
    bool *may_skip = cm_allocate(tree->count, sizeof *may_skip, err);
    if (surveys && may_skip) {
        for (size_t id = 0; id < tree->count; id++)
            surveys[id].home = CM_NO_ID;
        for (size_t id = tree->count; id-- > 1;) {
            survey *above = &surveys[tree->nodes[id].parent];
            ++*(is_visible(&tree->nodes[id], &surveys[id]) ? &above->visible_children
                                                           : &above->silent_children);
        }
        for (uint32_t id = 0; id != CM_NO_ID && cm_ok(err); id = cm_tree_next(tree, id))
            copy_node(tree, id, surveys, &tidy, may_skip, err);
    }
    free(surveys);
    free(may_skip);
    cm_tree_free(tree);
    *tree = tidy;
    return cm_ok(err);
}

void cm_tree_free(cm_tree *tree)
{
    cm_dictionary_free(&tree->labels);
    free(tree->nodes);
    *tree = (cm_tree){0};
}
