/* The strict sequence cut: groups that follow each other, joined where they can only be skipped together. */
#include <limits.h>

#include "discover/cuts.h"

/* Removes and returns the least member of both sets from `rest`, or returns SIZE_MAX. They share none below
 * `from`. */
static size_t take_shared(cm_activity_set *rest, const cm_activity_set *other, size_t from, size_t words)
{
    for (size_t w = from / 64; w < words; w++) {
        uint64_t shared = rest->words[w] & other->words[w];
        if (shared) {
            rest->words[w] ^= shared & -shared;
            return w * 64 + (size_t)__builtin_ctzll(shared);
        }
    }
    return SIZE_MAX;
}

/* Searches depth first from `seed` through `rest`, and appends each activity to `left` as it is left. */
static size_t search(const cm_activity_set *arcs, size_t words, size_t seed, cm_activity_set *rest,
                     uint16_t *left)
{
    uint16_t stack[CM_MAX_MINED_ACTIVITIES];
    size_t depth = 0, count = 0;
    stack[depth++] = (uint16_t)seed;
    cm_bitset_remove(rest->words, seed);
    for (size_t from = 0; depth;) {
        size_t next = take_shared(rest, &arcs[stack[depth - 1]], from, words);
        if (next == SIZE_MAX) {
            from = left[count++] = stack[--depth];
        } else {
            stack[depth++] = (uint16_t)next;
            from = 0;
        }
    }
    return count;
}

/* Kosaraju's algorithm. The strongly connected components become groups, and arcs lead to later ones only. */
static void group_cycles(const cm_follows *graph, cm_cut *cut)
{
    uint16_t order[CM_MAX_MINED_ACTIVITIES], component[CM_MAX_MINED_ACTIVITIES];
    size_t count = 0;
    cm_activity_set rest = graph->members;
    CM_FOR_MEMBERS (seed, rest.words, graph->words)
        count += search(graph->after, graph->words, seed, &rest, order + count);
    rest = graph->members;
    cut->group_count = 0;
    while (count--) {
        if (!cm_bitset_has(rest.words, order[count]))
            continue;
        for (size_t i = search(graph->before, graph->words, order[count], &rest, component); i--;)
            cut->group_of[component[i]] = (uint16_t)cut->group_count;
        cut->group_count++;
    }
}

/* Sets reach[g] to the groups that group g has an arc to. */
static void link_groups(cm_follows *graph, const cm_cut *cut)
{
    memset(graph->reach, 0, cut->group_count * sizeof *graph->reach);
    CM_FOR_MEMBERS (a, graph->members.words, graph->words)
        cm_bitset_unite(graph->reach[cut->group_of[a]].words, graph->after[a].words, graph->words);
    for (size_t g = 0; g < cut->group_count; g++) {
        cm_activity_set targets = graph->reach[g];
        graph->reach[g] = (cm_activity_set){0};
        CM_FOR_MEMBERS (b, targets.words, graph->words)
            cm_bitset_add(graph->reach[g].words, cut->group_of[b]);
    }
}

/* Joins each group with those after it for as long as `joins_next` says so. */
static void join_runs(const cm_follows *graph, const bool *joins_next, cm_cut *cut)
{
    uint16_t new_group[CM_MAX_MINED_ACTIVITIES] = {0};
    for (size_t g = 1; g < cut->group_count; g++)
        new_group[g] = (uint16_t)(new_group[g - 1] + !joins_next[g - 1]);
    CM_FOR_MEMBERS (a, graph->members.words, graph->words)
        cut->group_of[a] = new_group[cut->group_of[a]];
    cut->group_count = new_group[cut->group_count - 1] + 1U;
}

/* A border stays only where all the groups before it reach all those after it. */
static void join_unordered_groups(cm_follows *graph, cm_cut *cut)
{
    link_groups(graph, cut);
    for (size_t g = cut->group_count; g--;) {
        cm_activity_set direct = graph->reach[g];
        cm_bitset_remove(direct.words, g);
        CM_FOR_MEMBERS (next, direct.words, graph->words) {
            for (size_t w = next / 64; w < graph->words; w++) {
                graph->reach[g].words[w] |= graph->reach[next].words[w];
                direct.words[w] &= ~graph->reach[next].words[w]; /* they would add nothing */
            }
        }
    }
    bool joins_next[CM_MAX_MINED_ACTIVITIES] = {0};
    size_t last_unreached = 0;
    for (size_t g = 0; g < cut->group_count; g++) {
        size_t other = cut->group_count - 1;
        while (other > CM_MAX(g, last_unreached) && cm_bitset_has(graph->reach[g].words, other))
            other--;
        last_unreached = CM_MAX(last_unreached, other);
        joins_next[g] = last_unreached > g;
    }
    join_runs(graph, joins_next, cut);
}

/* The first group with an arc into a group, and the last that it has an arc to. A start counts as an arc from
 * before all groups, and an end as one to beyond them. */
typedef struct {
    int first_source, last_target;
} extent;

static void measure_extents(const cm_follows *graph, const cm_cut *cut, extent *extents)
{
    for (size_t g = 0; g < cut->group_count; g++)
        extents[g] = (extent){INT_MAX, INT_MIN};
    CM_FOR_MEMBERS (a, graph->members.words, graph->words) {
        int source = cut->group_of[a];
        CM_FOR_MEMBERS (b, graph->after[a].words, graph->words) {
            int target = cut->group_of[b];
            extents[target].first_source = CM_MIN(extents[target].first_source, source);
            extents[source].last_target = CM_MAX(extents[source].last_target, target);
        }
        if (cm_bitset_has(graph->starts.words, a))
            extents[source].first_source = INT_MIN;
        if (cm_bitset_has(graph->ends.words, a))
            extents[source].last_target = INT_MAX;
    }
}

/* Whether an arc jumps over group `p`, a start lies after it, or an end before it. `home` tells where each
 * group has gone, and never descends. */
static bool is_skippable(const extent *extents, const int *home, int count, int p)
{
    for (int g = 0; g < count; g++) {
        int target = extents[g].last_target;
        if (home[g] < p && (target == INT_MAX || (target != INT_MIN && home[target] > p)))
            return true;
        if (home[g] > p && extents[g].first_source == INT_MIN)
            return true;
    }
    return false;
}

static void join_skipped_groups(const cm_follows *graph, cm_cut *cut)
{
    extent extents[CM_MAX_MINED_ACTIVITIES];
    int home[CM_MAX_MINED_ACTIVITIES] = {0}, count = (int)cut->group_count;
    measure_extents(graph, cut, extents);
    for (int g = 0; g < count; g++)
        home[g] = g;
    for (int p = 0; p < count; p++) {
        if (!is_skippable(extents, home, count, p))
            continue;
        int first = p, last = p;
        while (first > 0 && extents[first - 1].last_target <= p)
            first--;
        while (last + 1 < count && extents[last + 1].first_source >= p)
            last++;
        for (int g = 0; g < count; g++)
            home[g] = home[g] >= first && home[g] <= last ? p : home[g];
    }
    bool joins_next[CM_MAX_MINED_ACTIVITIES] = {0};
    for (int g = 0; g + 1 < count; g++)
        joins_next[g] = home[g] == home[g + 1];
    join_runs(graph, joins_next, cut);
}

bool cm_find_sequence_cut(cm_follows *graph, cm_cut *cut)
{
    cut->kind = CM_TREE_SEQUENCE;
    group_cycles(graph, cut);
    if (cut->group_count > 1)
        join_unordered_groups(graph, cut);
    if (cut->group_count > 1)
        join_skipped_groups(graph, cut);
    return cut->group_count > 1;
}
