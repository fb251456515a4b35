#include "discover/cuts.h"

#include <stdlib.h>

void cm_follows_reset(cm_follows *graph, size_t size)
{
    graph->size = size;
    graph->words = cm_bitset_words(size);
    graph->members = graph->starts = graph->ends = (cm_activity_set){0};
    memset(graph->after, 0, size * sizeof *graph->after);
    memset(graph->before, 0, size * sizeof *graph->before);
    for (size_t a = 0; a < size; a++)
        cm_bitset_add(graph->members.words, a);
}

typedef enum { BY_ANY_ARC, UNLESS_ARCS_RUN_BOTH_WAYS } joining;

/* Groups the activities of `rest`, and numbers the groups from `cut->group_count` by their least members. */
static void add_components(const cm_follows *graph, cm_activity_set rest, joining rule, cm_cut *cut)
{
    uint16_t stack[CM_MAX_MINED_ACTIVITIES];
    size_t left = cm_bitset_count(rest.words, graph->words);
    CM_FOR_MEMBERS (seed, rest.words, graph->words) {
        size_t depth = 0;
        stack[depth++] = (uint16_t)seed;
        cm_bitset_remove(rest.words, seed);
        left--;
        while (depth) {
            size_t a = stack[--depth];
            cut->group_of[a] = (uint16_t)cut->group_count;
            for (size_t w = 0; left && w < graph->words; w++) {

                uint64_t after = graph->after[a].words[w], before = graph->before[a].words[w];
                uint64_t joined = rest.words[w] & (rule == BY_ANY_ARC ? after | before : ~(after & before));
                rest.words[w] &= ~joined;
                for (; joined; joined &= joined - 1, left--)
                    stack[depth++] = (uint16_t)(w * 64 + (size_t)__builtin_ctzll(joined));
            }
        }
        cut->group_count++;
    }
}

static void regroup(const cm_follows *graph, const uint16_t *new_group, size_t count, cm_cut *cut)
{
    CM_FOR_MEMBERS (a, graph->members.words, graph->words)
        cut->group_of[a] = new_group[cut->group_of[a]];
    cut->group_count = count;
}

static bool find_choice_cut(const cm_follows *graph, cm_cut *cut)
{
    cut->kind = CM_TREE_CHOICE;
    cut->group_count = 0;
    add_components(graph, graph->members, BY_ANY_ARC, cut);
    return cut->group_count > 1;
}

typedef struct {
    uint16_t group, size;
    bool starts, ends;
} branch;

static int by_size(const void *left, const void *right)
{
    const branch *a = left, *b = right;
    return a->size != b->size ? CM_COMPARE(a->size, b->size) : CM_COMPARE(a->group, b->group);
}

/* A branch needs a start and an end. One that lacks either joins the branch before it; the first,
 * the next. */
static void merge_incomplete_branches(const cm_follows *graph, cm_cut *cut)
{
    branch branches[CM_MAX_MINED_ACTIVITIES] = {0};
    CM_FOR_MEMBERS (a, graph->members.words, graph->words) {
        branch *own = &branches[cut->group_of[a]];
        own->group = cut->group_of[a];
        own->size++;
        own->starts |= cm_bitset_has(graph->starts.words, a);
        own->ends |= cm_bitset_has(graph->ends.words, a);
    }
    qsort(branches, cut->group_count, sizeof *branches, by_size);
    uint16_t new_group[CM_MAX_MINED_ACTIVITIES], last = 0;
    bool first_starts = false, first_ends = false;
    for (size_t i = 0; i < cut->group_count; i++) {
        if (first_starts && first_ends && branches[i].starts && branches[i].ends)
            last++;
        first_starts |= branches[i].starts;
        first_ends |= branches[i].ends;
        new_group[branches[i].group] = last;
    }
    regroup(graph, new_group, last + 1U, cut);
}

static bool find_parallel_cut(const cm_follows *graph, cm_cut *cut)
{
    cut->kind = CM_TREE_PARALLEL;
    cut->group_count = 0;
    add_components(graph, graph->members, UNLESS_ARCS_RUN_BOTH_WAYS, cut);
    if (cut->group_count > 1)
        merge_incomplete_branches(graph, cut);
    return cut->group_count > 1;
}

/* Whether `neighbours` holds all of `doors` or none of them, and nothing else of `others`. */
static bool uses_doors(const cm_activity_set *neighbours, const cm_activity_set *doors,
                       const cm_activity_set *others, size_t words)
{
    uint64_t used = 0, unused = 0, wrong = 0;
    for (size_t w = 0; w < words; w++) {
        used |= neighbours->words[w] & doors->words[w];
        unused |= ~neighbours->words[w] & doors->words[w];
        wrong |= neighbours->words[w] & others->words[w] & ~doors->words[w];
    }
    return !wrong && !(used && unused);
}

static bool find_loop_cut(const cm_follows *graph, cm_cut *cut)
{
    cm_activity_set rest = graph->members;
    for (size_t w = 0; w < graph->words; w++)
        rest.words[w] &= ~(graph->starts.words[w] | graph->ends.words[w]);
    cut->kind = CM_TREE_LOOP;
    cut->group_count = 1;
    memset(cut->group_of, 0, graph->size * sizeof *cut->group_of);
    add_components(graph, rest, BY_ANY_ARC, cut);

    bool in_body[CM_MAX_MINED_ACTIVITIES] = {true};
    CM_FOR_MEMBERS (a, rest.words, graph->words)
        in_body[cut->group_of[a]] |=
            !uses_doors(&graph->before[a], &graph->ends, &graph->starts, graph->words) ||
            !uses_doors(&graph->after[a], &graph->starts, &graph->ends, graph->words);
    uint16_t new_group[CM_MAX_MINED_ACTIVITIES], count = 1;
    for (size_t group = 0; group < cut->group_count; group++)
        new_group[group] = in_body[group] ? 0 : count++;
    regroup(graph, new_group, count, cut);
    return count > 1;
}

bool cm_find_cut(cm_follows *graph, cm_cut *cut)
{
    return find_choice_cut(graph, cut) || cm_find_sequence_cut(graph, cut) || find_parallel_cut(graph, cut) ||
           find_loop_cut(graph, cut);
}
