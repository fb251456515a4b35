/* Taking an activity out of the log removes its arcs, and adds a bridge from each step before it to the step
 * after. Among many activities that changes little, and each kind of cut has a quick test of whether it can
 * be enough. */
#include "discover/candidates.h"

#include "discover/bottlenecks.h"

#define SOURCES_TRIED 8

static bool has_no_other(const cm_follows *graph, const cm_activity_set *neighbours, size_t a)
{
    return cm_bitset_count(neighbours[a].words, graph->words) == cm_bitset_has(neighbours[a].words, a);
}

/* In a sequence, whatever has no way in reaches whatever has no way out. Two that do not, rule it out for as
 * long as both stay. */
static bool add_unordered_pair(const cm_follows *graph, cm_activity_set *candidates)
{

    for (size_t first = 0, tried = 0; first < graph->size && tried < SOURCES_TRIED; first++) {
        if (!has_no_other(graph, graph->before, first))
            continue;
        tried++;
        cm_activity_set reached = cm_reached_from(graph, CM_FORTH, first);
        for (size_t last = 0; last < graph->size; last++) {
            if (!cm_bitset_has(reached.words, last) && has_no_other(graph, graph->after, last)) {
                cm_bitset_add(candidates->words, first);
                cm_bitset_add(candidates->words, last);
                return true;
            }
        }
    }
    return false;
}

/* Either needs a change in who reaches whom. */
static void add_for_choice_and_sequence(const cm_sublog *log, const cm_follows *graph, size_t root,
                                        cm_activity_set *candidates)
{
    if (add_unordered_pair(graph, candidates)) {
        cm_add_bottlenecks(log, graph, CM_EITHER_WAY, root, candidates);
    } else {
        cm_add_bottlenecks(log, graph, CM_FORTH, root, candidates);
        cm_add_bottlenecks(log, graph, CM_BACK, root, candidates);
    }
}

static size_t count_lacking(const cm_activity_set *wanted, const cm_activity_set *set, size_t words)
{
    size_t count = 0;
    for (size_t w = 0; w < words; w++)
        count += (size_t)__builtin_popcountll(wanted->words[w] & ~set->words[w]);
    return count;
}

/* A redo part has an inner activity that follows every end, and one that leads to every start. `degree` is
 * each activity's neighbours, and so the most that its bridges can add to another's. */
static void add_for_loop(const cm_follows *graph, const size_t *degree, cm_activity_set *candidates)
{
    size_t fewest_ends = SIZE_MAX, fewest_starts = SIZE_MAX;
    for (size_t a = 0; a < graph->size; a++) {
        if (cm_bitset_has(graph->starts.words, a) || cm_bitset_has(graph->ends.words, a))
            continue;
        size_t ends = count_lacking(&graph->ends, &graph->before[a], graph->words);
        size_t starts = count_lacking(&graph->starts, &graph->after[a], graph->words);
        fewest_ends = CM_MIN(fewest_ends, ends);
        fewest_starts = CM_MIN(fewest_starts, starts);
    }
    for (size_t a = 0; a < graph->size; a++)
        if (degree[a] + 1 >= CM_MAX(fewest_ends, fewest_starts))
            cm_bitset_add(candidates->words, a);
}

static bool has_two_way_arc(const cm_follows *graph, size_t a)
{
    for (size_t w = 0; w < graph->words; w++)
        if (graph->after[a].words[w] & graph->before[a].words[w])
            return true;
    return false;
}

/* Between parallel branches arcs run both ways. So every activity has such a pair, and those of the smallest
 * branch are neighbours of half the others. */
static void add_for_parallel(const cm_follows *graph, const size_t *degree, size_t root,
                             cm_activity_set *candidates)
{
    size_t lacking = 0;
    for (size_t a = 0; a < graph->size; a++)
        lacking += !has_two_way_arc(graph, a);
    for (size_t a = 0; a < graph->size; a++)
        if (degree[a] + 1 >= lacking && 2 * (degree[root] + degree[a]) + 1 >= graph->size)
            cm_bitset_add(candidates->words, a);
}

cm_activity_set cm_removal_candidates(const cm_sublog *log, const cm_follows *graph)
{
    size_t degree[CM_MAX_MINED_ACTIVITIES] = {0}, root = 0;
    for (size_t a = 0; a < graph->size; a++) {
        cm_activity_set neighbours = graph->after[a];
        cm_bitset_unite(neighbours.words, graph->before[a].words, graph->words);
        degree[a] = cm_bitset_count(neighbours.words, graph->words);
        root = degree[a] > degree[root] ? a : root;
    }
    cm_activity_set candidates = {0};
    add_for_choice_and_sequence(log, graph, root, &candidates);
    add_for_loop(graph, degree, &candidates);
    add_for_parallel(graph, degree, root, &candidates);
    return candidates;
}
