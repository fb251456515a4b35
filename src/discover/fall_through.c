#include "discover/fall_through.h"

#include <stdlib.h>

#include "discover/candidates.h"

#define BRIDGE_BYTES (4 * CM_MIB)
#define FEW_ACTIVITIES 128 /* trying them all takes less than another pass over the log */

uint32_t cm_activity_once_per_trace(const cm_sublog *log)
{
    /* In how many traces from the first each activity has occurred just once, or SIZE_MAX if it is out. */
    size_t streak[CM_MAX_MINED_ACTIVITIES] = {0};
    for (size_t t = 0; t < log->trace_count; t++) {
        cm_trace trace = cm_sublog_trace_at(log, t);
        bool any = false;
        for (size_t i = 0; i < trace.length; i++) {
            size_t *own = &streak[trace.steps[i]];
            any |= *own == t;
            *own = *own == t ? t + 1 : SIZE_MAX;
        }
        if (!any)
            return CM_NO_ID;
    }
    for (uint32_t a = 0; a < log->activity_count; a++)
        if (streak[a] == log->trace_count)
            return a;
    return CM_NO_ID;
}

/* For each of some activities, the arcs that taking it out would add: a matrix of bits, in which the number
 * after the last activity stands for a trace's start and end. One pass over the log so serves many trials. */
typedef struct {
    uint64_t *bits;
    size_t capacity;                             /* in words */
    size_t side, words;                          /* the rows of a matrix, and the words of a row */
    uint16_t matrix_of[CM_MAX_MINED_ACTIVITIES]; /* by activity: its matrix's index plus one, or 0 */
} bridges;

static uint64_t *bridges_from(const bridges *all, size_t removed, size_t source)
{
    return all->bits + ((all->matrix_of[removed] - 1U) * all->side + source) * all->words;
}

/* Gives matrices to the candidates from `first` on: at first as many as take as long to clear as a pass over
 * the log does, since an early trial often succeeds, and then twice as many each time. */
static bool assign_matrices(bridges *all, const cm_sublog *log, const cm_activity_set *candidates,
                            size_t first, cm_error *err)
{
    size_t words = all->side * all->words, count = 0;
    size_t wanted =
        CM_MIN(CM_MAX(2 * all->capacity, log->step_count), BRIDGE_BYTES / sizeof *all->bits) / words;
    for (size_t a = 0; a < log->activity_count; a++) {
        bool gets_one = a >= first && count < CM_MAX(wanted, 1) && cm_bitset_has(candidates->words, a);
        all->matrix_of[a] = gets_one ? (uint16_t)++count : 0;
    }
    free(all->bits);
    all->capacity = count * words;
    return (all->bits = cm_allocate(all->capacity, sizeof *all->bits, err)) != NULL;
}

static void find_bridges(const cm_sublog *log, const bridges *found)
{
    bridges all = *found; /* a copy that the stores below cannot alias */
    size_t border = log->activity_count;

    for (size_t t = 0; t < log->trace_count; t++) {
        cm_trace trace = cm_sublog_trace_at(log, t);
        size_t previous = border, current = trace.steps[0];
        for (size_t i = 1; i <= trace.length; i++) {
            size_t next = i < trace.length ? trace.steps[i] : border;
            if (next == current)
                continue;
            if (all.matrix_of[current])
                cm_bitset_add(bridges_from(&all, current, previous), next);
            previous = current;
            current = next;
        }
    }
}

static void copy_without(const cm_follows *graph, size_t removed, const bridges *all, cm_follows *trial)
{
    size_t border = graph->size;
    memcpy(trial, graph, offsetof(cm_follows, after));
    memcpy(trial->after, graph->after, graph->size * sizeof *graph->after);
    memcpy(trial->before, graph->before, graph->size * sizeof *graph->before);
    trial->after[removed] = trial->before[removed] = (cm_activity_set){0};
    cm_bitset_remove(trial->members.words, removed);
    cm_bitset_remove(trial->starts.words, removed);
    cm_bitset_remove(trial->ends.words, removed);
    for (size_t a = 0; a < graph->size; a++) {
        cm_bitset_remove(trial->after[a].words, removed);
        cm_bitset_remove(trial->before[a].words, removed);
        if (cm_bitset_has(bridges_from(all, removed, border), a))
            cm_bitset_add(trial->starts.words, a);
        CM_FOR_MEMBERS (b, bridges_from(all, removed, a), all->words) {
            if (b == border)
                cm_bitset_add(trial->ends.words, a);
            else
                cm_follows_add(trial, a, b);
        }
    }
}

uint32_t cm_activity_hiding_a_cut(const cm_sublog *log, const cm_follows *graph, cm_follows *trial,
                                  cm_error *err)
{
    bridges all = {.side = graph->size + 1, .words = cm_bitset_words(graph->size + 1)};
    cm_activity_set candidates =
        graph->size > FEW_ACTIVITIES ? cm_removal_candidates(log, graph) : graph->members;
    uint32_t found = CM_NO_ID;
    for (uint32_t a = 0; found == CM_NO_ID && a < graph->size; a++) {
        if (!cm_bitset_has(candidates.words, a))
            continue;
        if (!all.matrix_of[a]) {
            if (!assign_matrices(&all, log, &candidates, a, err))
                break;
            find_bridges(log, &all);
        }
        cm_cut cut;
        copy_without(graph, a, &all, trial);
        if (cm_find_cut(trial, &cut))
            found = a;
    }
    free(all.bits);
    return found;
}

static bool leads_to_a_start(const cm_follows *graph, const cm_activity_set *sources)
{
    CM_FOR_MEMBERS (a, sources->words, graph->words)
        for (size_t w = 0; w < graph->words; w++)
            if (graph->after[a].words[w] & graph->starts.words[w])
                return true;
    return false;
}

bool cm_break_at_restarts(cm_sublog *log, const cm_follows *graph, cm_error *err)
{
    const cm_activity_set *sources = leads_to_a_start(graph, &graph->ends) ? &graph->ends : &graph->members;
    if (!leads_to_a_start(graph, sources))
        return false;
    cm_sublog_trace *whole = log->traces;
    size_t whole_count = log->trace_count;
    log->traces = NULL;
    log->cases = log->trace_count = log->trace_capacity = log->step_count = 0;
    log->steps_when_merged = SIZE_MAX; /* the pieces will repeat each other */
    for (size_t t = 0; t < whole_count; t++) {
        while (++log->step_count < whole[t].end)
            if (cm_bitset_has(sources->words, log->steps[log->step_count - 1]) &&
                cm_bitset_has(graph->starts.words, log->steps[log->step_count]))
                cm_sublog_end_trace(log, whole[t].cases, err);
        cm_sublog_end_trace(log, whole[t].cases, err);
    }
    free(whole);
    return cm_ok(err);
}
