#include "discover/inductive.h"

#include <stdlib.h>

#include "discover/fall_through.h"
#include "discover/split_log.h"

/* A sublog whose tree is to be the next child of `parent`. */
typedef struct {
    cm_sublog log;
    uint32_t parent;
} task;

typedef struct {
    const cm_text *names;
    double noise;
    cm_tree *tree;
    cm_error *err;
    task *tasks; /* a stack, in place of recursion */
    size_t task_count, task_capacity;
    uint64_t *counts; /* of the sublog at hand: a row for each activity, with its ends in a last column */
    cm_follows *graph, *trial;
    cm_cut cut;
} miner;

/* Takes over the sublog. */
static void postpone(miner *m, cm_sublog *log, uint32_t parent)
{
    if (CM_RESERVE(m->tasks, m->task_capacity, m->task_count + 1, m->err))
        m->tasks[m->task_count++] = (task){*log, parent};
    else
        cm_sublog_free(log);
    *log = (cm_sublog){0};
}

/* Draws the graph. Only the counts of its arcs are valid, so that no step takes time for every pair. */
static void count_steps(miner *m, const cm_sublog *log)
{
    size_t size = log->activity_count;
    cm_follows *graph = m->graph;
    uint64_t *counts = m->counts;
    cm_follows_reset(graph, size);
    for (size_t a = 0; a < size; a++)
        counts[a * (size + 1) + size] = 0;
    for (size_t t = 0; t < log->trace_count; t++) {
        cm_trace trace = cm_sublog_trace_at(log, t);
        cm_bitset_add(graph->starts.words, trace.steps[0]);
        for (size_t i = 1; i < trace.length; i++) {
            size_t a = trace.steps[i - 1], b = trace.steps[i];
            if (!cm_bitset_has(graph->after[a].words, b)) {
                cm_follows_add(graph, a, b);
                counts[a * (size + 1) + b] = 0;
            }
            counts[a * (size + 1) + b] += trace.cases;
        }
        cm_bitset_add(graph->ends.words, trace.steps[trace.length - 1]);
        counts[trace.steps[trace.length - 1] * (size + 1) + size] += trace.cases;
    }
}

/* Keeps the arcs that outnumber `noise` times the most frequent way out of their source. */
static void filter_arcs(miner *m)
{
    const cm_follows *graph = m->graph;
    cm_follows_reset(m->trial, graph->size);
    m->trial->starts = graph->starts;
    m->trial->ends = graph->ends;
    for (size_t a = 0; a < graph->size; a++) {
        const uint64_t *row = &m->counts[a * (graph->size + 1)];
        uint64_t most = row[graph->size];
        CM_FOR_MEMBERS (b, graph->after[a].words, graph->words)
            most = CM_MAX(most, row[b]);
        CM_FOR_MEMBERS (b, graph->after[a].words, graph->words)
            if ((double)row[b] > m->noise * (double)most)
                cm_follows_add(m->trial, a, b);
    }
}

static bool find_cut(miner *m)
{
    if (cm_find_cut(m->graph, &m->cut))
        return true;
    if (m->noise <= 0)
        return false;
    filter_arcs(m);
    return cm_find_cut(m->trial, &m->cut);
}

/* Makes a cut that sets one activity in parallel with the rest, if one stands out. */
static bool find_lone_activity(miner *m, const cm_sublog *log)
{
    if (log->activity_count < 2)
        return false;
    uint32_t lone = cm_activity_once_per_trace(log);
    if (lone == CM_NO_ID)
        lone = cm_activity_hiding_a_cut(log, m->graph, m->trial, m->err);
    m->cut.kind = CM_TREE_PARALLEL;
    m->cut.group_count = 2;
    for (size_t a = 0; a < log->activity_count; a++)
        m->cut.group_of[a] = a != lone;
    return lone != CM_NO_ID;
}

static void apply_cut(miner *m, const cm_sublog *log, uint32_t parent)
{
    cm_sublog *parts = cm_allocate(m->cut.group_count, sizeof *parts, m->err);
    if (!parts)
        return;
    cm_split_log(log, &m->cut, parts, m->err);
    uint32_t node = cm_tree_add(m->tree, parent, m->cut.kind, m->err);
    for (size_t g = m->cut.group_count; g--;) {
        /* A branch that noise has left without a case is dropped: as a silent step it would allow a skip. */
        if (parts[g].cases || parts[g].empty_cases)
            postpone(m, &parts[g], node);
        cm_sublog_free(&parts[g]);
    }
    free(parts);
}

/* Adds a loop whose second child will be silent. */
static uint32_t add_silent_loop(miner *m, uint32_t parent)
{
    uint32_t loop = cm_tree_add(m->tree, parent, CM_TREE_LOOP, m->err);
    postpone(m, &(cm_sublog){0}, loop);
    return loop;
}

static void add_flower(miner *m, const cm_sublog *log, uint32_t parent)
{
    uint32_t choice = cm_tree_add(m->tree, add_silent_loop(m, parent), CM_TREE_CHOICE, m->err);
    for (size_t a = 0; a < log->activity_count; a++)
        cm_tree_add_activity(m->tree, choice, m->names[log->activities[a]], m->err);
}

static void mine_sublog(miner *m, cm_sublog *log, uint32_t parent)
{
    if (log->trace_count == 0) {
        cm_tree_add(m->tree, parent, CM_TREE_SILENT, m->err);
        return;
    }
    if ((double)log->empty_cases > m->noise * (double)(log->cases + log->empty_cases)) {
        parent = cm_tree_add(m->tree, parent, CM_TREE_CHOICE, m->err);
        cm_tree_add(m->tree, parent, CM_TREE_SILENT, m->err);
    }
    log->empty_cases = 0;
    if (!cm_sublog_compact(log, m->err))
        return;
    if (log->activity_count == 1 && log->step_count == log->trace_count) {
        cm_tree_add_activity(m->tree, parent, m->names[log->activities[0]], m->err);
        return;
    }
    count_steps(m, log);
    if (find_cut(m) || find_lone_activity(m, log))
        apply_cut(m, log, parent);
    else if (cm_break_at_restarts(log, m->graph, m->err))
        postpone(m, log, add_silent_loop(m, parent));
    else
        add_flower(m, log, parent);
}

bool cm_mine_inductive(const cm_variant_log *log, double noise, cm_tree *tree, cm_error *err)
{
    *tree = (cm_tree){0};
    if (!cm_check_minable(log->activity_count, err))
        return false;
    miner m = {.names = log->activities, .noise = noise, .tree = tree, .err = err};
    size_t counts_size = (log->activity_count + 1) * (log->activity_count + 1) * sizeof *m.counts;
    m.counts = cm_map(counts_size, err);
    m.graph = cm_allocate(1, sizeof *m.graph, err);
    m.trial = cm_allocate(1, sizeof *m.trial, err);
    cm_sublog whole;
    cm_sublog_of(log, &whole, err);
    postpone(&m, &whole, CM_NO_ID);
    while (m.task_count) {
        task next = m.tasks[--m.task_count];
        if (cm_ok(err))
            mine_sublog(&m, &next.log, next.parent);
        cm_sublog_free(&next.log);
    }
    free(m.tasks);
    cm_unmap(m.counts, counts_size);
    free(m.graph);
    free(m.trial);
    return cm_ok(err) && cm_tree_tidy(tree, err);
}
