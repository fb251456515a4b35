/* The score of aligning some events with a node is the skipped steps less the matched ones. Events of other
 * nodes do not change it, and the cost is the root's score plus the variant's length.
 *
 * A node's row from one of its events has the best score for each stretch that begins there, the empty one
 * first. So a row never rises. Rows are made when they are asked for, from those of the children. */
#include "conform/tree_costs.h"

#include <stdlib.h>

#include "base/memory.h"

#define MOST_SCORES (1 << 20)
#define MOST_WORK_PER_EVENT 100000
#define WORK_PER_ROW 20
#define FAR (INT32_MAX / 2)

struct cm_tree_part {
    int32_t shortest;      /* the fewest activities in a run */
    int32_t shortest_redo; /* of a loop */
    uint32_t first, count; /* its events */
};

/* An event as one of the nodes above its leaf sees it. */
struct cm_tree_event {
    uint32_t child;
    const int32_t *row; /* or NULL, until it is made */
};

static void find_shortest_run(const cm_tree *tree, uint32_t id, cm_tree_part *parts)
{
    const cm_tree_node *node = &tree->nodes[id];
    int32_t sum = 0, least = FAR, least_redo = FAR;
    CM_FOR_CHILDREN (child, tree, id) {
        sum += parts[child].shortest;
        least = CM_MIN(least, parts[child].shortest);
        least_redo = child == node->first_child ? FAR : CM_MIN(least_redo, parts[child].shortest);
    }
    parts[id].shortest_redo = least_redo;
    if (node->first_child == CM_NO_ID)
        parts[id].shortest = node->kind == CM_TREE_ACTIVITY;
    else if (node->kind == CM_TREE_LOOP)
        parts[id].shortest = parts[node->first_child].shortest;
    else
        parts[id].shortest = node->kind == CM_TREE_CHOICE ? least : sum;
}

bool cm_tree_costs_open(cm_tree_costs *costs, const cm_tree *tree, const cm_variant_log *log, cm_error *err)
{
    *costs = (cm_tree_costs){.tree = tree};
    costs->leaf_of = cm_allocate(log->activity_count, sizeof *costs->leaf_of, err);
    costs->parts = cm_allocate(tree->count, sizeof *costs->parts, err);
    costs->touched = cm_allocate(tree->count, sizeof *costs->touched, err);
    costs->scores = cm_allocate(MOST_SCORES, sizeof *costs->scores, err);
    uint32_t *leaf_of_label = cm_allocate(tree->labels.count, sizeof *leaf_of_label, err);
    for (uint32_t id = (uint32_t)tree->count; cm_ok(err) && id--;) {
        find_shortest_run(tree, id, costs->parts);
        if (tree->nodes[id].kind == CM_TREE_ACTIVITY)
            leaf_of_label[tree->nodes[id].label] = id;
    }
    for (size_t a = 0; cm_ok(err) && a < log->activity_count; a++) {
        uint32_t label = cm_dictionary_find(&tree->labels, log->activities[a]);
        costs->leaf_of[a] = label == CM_NO_ID ? CM_NO_ID : leaf_of_label[label];
    }
    free(leaf_of_label);
    return cm_ok(err);
}

void cm_tree_costs_free(cm_tree_costs *costs)
{
    free(costs->leaf_of);
    free(costs->parts);
    free(costs->touched);
    free(costs->events);
    free(costs->scores);
    *costs = (cm_tree_costs){0};
}

/* Returns the number for all nodes together. */
static size_t count_events(cm_tree_costs *c, const cm_variant *variant)
{
    size_t all = 0;
    while (c->touched_count)
        c->parts[c->touched[--c->touched_count]].count = 0;
    for (size_t i = 0; i < variant->length && all <= MOST_SCORES; i++)
        for (uint32_t id = c->leaf_of[variant->steps[i]]; id != CM_NO_ID;
             id = c->tree->nodes[id].parent, all++)
            if (c->parts[id].count++ == 0)
                c->touched[c->touched_count++] = id;
    c->work += 8 * all;
    return all;
}

/* Each node's list is filled from its end. */
static void list_events(cm_tree_costs *c, const cm_variant *variant)
{
    for (uint32_t i = 0, end = 0; i < c->touched_count; i++)
        c->parts[c->touched[i]].first = end += c->parts[c->touched[i]].count;
    for (size_t i = variant->length; i--;) {
        for (uint32_t id = c->leaf_of[variant->steps[i]], child = CM_NO_ID; id != CM_NO_ID;
             id = c->tree->nodes[id].parent) {
            c->events[--c->parts[id].first] = (cm_tree_event){child, NULL};
            child = id;
        }
    }
}

/* A row in the making. */
typedef struct {
    cm_tree_costs *costs;
    uint64_t most_work;
    uint32_t node, from;
    const cm_tree_event *events; /* from that one on */
    size_t count;
} stretch;

static const int32_t *row_of(cm_tree_costs *c, uint32_t node, uint32_t from, uint64_t most_work);

/* Scores that are all `value`, one for each end of the stretch. NULL once there is no room. */
static int32_t *new_row(const stretch *s, int32_t value)
{
    cm_tree_costs *c = s->costs;
    c->work += WORK_PER_ROW + s->count;
    c->is_full |= c->score_count + s->count >= MOST_SCORES || c->work > s->most_work;
    if (c->is_full)
        return NULL;
    int32_t *row = c->scores + c->score_count;
    c->score_count += s->count + 1;
    for (size_t i = 0; i <= s->count; i++)
        row[i] = value;
    return row;
}

typedef enum { ADD, TAKE_BETTER } merging;

/* Merges `base` and the child's scores from event `begin` on into `row`. */
CM_INLINE void merge_child(const stretch *s, uint32_t child, size_t begin, int32_t base, merging how,
                           int32_t *row)
{
    uint32_t before = 0;
    for (const cm_tree_event *event = s->events - s->from; event < s->events + begin; event++)
        before += event->child == child;
    const int32_t *score = row_of(s->costs, child, before, s->most_work);
    for (size_t end = begin, count = s->count; score; score += s->events[end++].child == child) {
        row[end] = how == ADD ? row[end] + base + *score : CM_MIN(row[end], base + *score);
        if (end == count)
            break;
    }
    s->costs->work += WORK_PER_ROW + 2 * (s->from + s->count);
}

/* Where a row stays level, whatever comes next may as well begin earlier. */
static bool falls_at(const int32_t *row, size_t at)
{
    return at == 0 || row[at] < row[at - 1];
}

static const int32_t *choice_or_parallel_row(const stretch *s, bool is_choice)
{
    const cm_tree_part *parts = s->costs->parts;
    int32_t *row = new_row(s, parts[s->node].shortest);
    CM_FOR_CHILDREN (child, s->costs->tree, s->node) {
        s->costs->work += 2;
        if (row && parts[child].count)
            merge_child(s, child, 0, is_choice ? 0 : -parts[child].shortest, is_choice ? TAKE_BETTER : ADD,
                        row);
    }
    return row;
}

/* It begins with every child skipped, and each in turn may do better than that. */
static const int32_t *sequence_row(const stretch *s)
{
    const cm_tree_part *parts = s->costs->parts;
    const int32_t *row = new_row(s, parts[s->node].shortest);
    CM_FOR_CHILDREN (child, s->costs->tree, s->node) {
        s->costs->work += 2;
        if (!row || !parts[child].count)
            continue;
        int32_t *next = new_row(s, FAR);
        for (size_t begin = 0; next && begin <= s->count; begin++)
            if (falls_at(row, begin))
                merge_child(s, child, begin, row[begin] - parts[child].shortest, TAKE_BETTER, next);
        row = next;
    }
    return row;
}

static const int32_t *loop_row(const stretch *s)
{
    const cm_tree *tree = s->costs->tree;
    const cm_tree_part *parts = s->costs->parts, *loop = &parts[s->node];
    uint32_t body = tree->nodes[s->node].first_child;
    int32_t *before_body = new_row(s, 0), *after_body = new_row(s, loop->shortest);
    for (size_t at = 0; !s->costs->is_full && at <= s->count; at++) {
        /* A part may be passed with no event, but both in a row gain nothing. */
        after_body[at] = CM_MIN(after_body[at], before_body[at] + loop->shortest);
        before_body[at] = CM_MIN(before_body[at], after_body[at] + loop->shortest_redo);
        if (falls_at(before_body, at))
            merge_child(s, body, at, before_body[at], TAKE_BETTER, after_body);
        if (!falls_at(after_body, at))
            continue;
        CM_FOR_CHILDREN (child, tree, s->node)
            if (child != body && (parts[child].count || parts[child].shortest == loop->shortest_redo))
                merge_child(s, child, at, after_body[at], TAKE_BETTER, before_body);
    }
    return after_body;
}

static const int32_t *leaf_row(const stretch *s)
{
    int32_t *row = new_row(s, -1);
    if (row)
        row[0] = 1;
    return row;
}

static const int32_t *row_of(cm_tree_costs *c, uint32_t node, uint32_t from, uint64_t most_work)
{
    const cm_tree_part *part = &c->parts[node];
    if (from == part->count)
        return &part->shortest;
    cm_tree_event *event = &c->events[part->first + from];
    if (event->row)
        return event->row;
    cm_tree_kind kind = c->tree->nodes[node].kind;
    stretch s = {c, most_work, node, from, event, part->count - from};
    if (kind == CM_TREE_ACTIVITY)
        return event->row = leaf_row(&s);
    if (kind == CM_TREE_LOOP)
        return event->row = loop_row(&s);
    /* Most nodes of a deep tree only pass on what one child does. */
    const cm_tree_part *only = &c->parts[event->child];
    if (only->count == part->count && only->shortest == part->shortest)
        return event->row = row_of(c, event->child, from, most_work);
    return event->row = kind == CM_TREE_SEQUENCE ? sequence_row(&s)
                                                 : choice_or_parallel_row(&s, kind == CM_TREE_CHOICE);
}

bool cm_tree_cost(cm_tree_costs *costs, const cm_variant *variant, uint64_t *cost, cm_error *err)
{
    size_t events = count_events(costs, variant);
    if (events > MOST_SCORES || !CM_RESERVE(costs->events, costs->event_capacity, events, err))
        return false;
    list_events(costs, variant);
    costs->score_count = 0;
    costs->is_full = false;
    const int32_t *row = row_of(costs, 0, 0, costs->work + MOST_WORK_PER_EVENT * variant->length);
    if (costs->is_full)
        return false;
    *cost = (uint64_t)((int64_t)variant->length + row[costs->parts[0].count]);
    return true;
}
