#include "discover/inductive.h"
#include "base/notify.h"

#include <stdlib.h>

#include "discover/fall_through.h"
#include "discover/split_log.h"

#define CACHED_ACTIVITIES 200 /* the counts of more do not stay in the cache */
#define LOOKAHEAD 16

/* A sublog whose tree is to be the next child of `parent`. */
typedef struct {
    cm_sublog log;
    uint32_t parent;
} task;

typedef struct {
    const cm_text *names;
    size_t activity_count;
    double noise;
    cm_tree *tree;
    cm_error *err;
    task *tasks; /* a stack, in place of recursion */
    size_t task_count, task_capacity;
    /* Of the sublog at hand */
    uint64_t *counts;
    struct {
        uint64_t most, ends; /* the highest count of an arc, and the cases that end */
    } ways_out[CM_MAX_MINED_ACTIVITIES];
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

/* By the ids of the whole log, so that one sublog after another finds its arcs in the cache. */
static uint64_t *count_of(const miner *m, const cm_sublog *log, size_t source, size_t target)
{
    return &m->counts[log->activities[source] * m->activity_count + log->activities[target]];
}

/* Draws the graph. Only the counts of its arcs are valid, so that no step takes time for every pair. */
static void count_steps(miner *m, const cm_sublog *log)
{
    cm_follows *graph = m->graph;
    cm_follows_reset(graph, log->activity_count);
    memset(m->ways_out, 0, log->activity_count * sizeof *m->ways_out);
    for (size_t t = 0; t < log->trace_count; t++) {
        cm_trace trace = cm_sublog_trace_at(log, t);
        cm_bitset_add(graph->starts.words, trace.steps[0]);
        for (size_t i = 1; i < trace.length; i++) {
            size_t a = trace.steps[i - 1], b = trace.steps[i];
            uint64_t *count = count_of(m, log, a, b);
            if (log->activity_count > CACHED_ACTIVITIES &&
                trace.steps + i + LOOKAHEAD < log->steps + log->step_count)
                __builtin_prefetch(
                    count_of(m, log, trace.steps[i + LOOKAHEAD - 1], trace.steps[i + LOOKAHEAD]));
            /* Without a branch, since about every second arc is new. */
            *count = *count * cm_bitset_has(graph->after[a].words, b) + trace.cases;
            m->ways_out[a].most = CM_MAX(m->ways_out[a].most, *count);
            cm_follows_add(graph, a, b);
        }
        cm_bitset_add(graph->ends.words, trace.steps[trace.length - 1]);
        m->ways_out[trace.steps[trace.length - 1]].ends += trace.cases;
    }
}

/* Keeps the arcs that outnumber `noise` times the most frequent way out of their source. */
static void filter_arcs(miner *m, const cm_sublog *log)
{
    const cm_follows *graph = m->graph;
    cm_follows_reset(m->trial, graph->size);
    m->trial->starts = graph->starts;
    m->trial->ends = graph->ends;
    for (size_t a = 0; a < graph->size; a++) {
        double least = m->noise * (double)CM_MAX(m->ways_out[a].most, m->ways_out[a].ends);
        CM_FOR_MEMBERS (b, graph->after[a].words, graph->words)
            if ((double)*count_of(m, log, a, b) > least)
                cm_follows_add(m->trial, a, b);
    }
}

static bool find_cut(miner *m, const cm_sublog *log)
{
    if (cm_find_cut(m->graph, &m->cut))
        return true;
    if (m->noise <= 0)
        return false;
    filter_arcs(m, log);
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
    if (find_cut(m, log) || find_lone_activity(m, log))
        apply_cut(m, log, parent);
    else if (cm_break_at_restarts(log, m->graph, m->err))
        postpone(m, log, add_silent_loop(m, parent));
    else
        add_flower(m, log, parent);
}

bool cm_mine_inductive(const cm_variant_log *log, double noise, const cm_observer *observer, cm_tree *tree,
                       cm_error *err)
{
    *tree = (cm_tree){0};
    if (!cm_check_minable(log->activity_count, err))
        return false;
    miner m = {.names = log->activities,
               .activity_count = log->activity_count,
               .noise = noise,
               .tree = tree,
               .err = err};
    size_t counts_size = CM_MAX(log->activity_count * log->activity_count, 1) * sizeof *m.counts;
    m.counts = cm_map(counts_size, err);
    m.graph = cm_allocate(1, sizeof *m.graph, err);
    m.trial = cm_allocate(1, sizeof *m.trial, err);
    cm_sublog whole;
    cm_sublog_of(log, &whole, err);
    size_t bytes = whole.step_count * sizeof(uint32_t);
    postpone(&m, &whole, CM_NO_ID);
    while (m.task_count) {
        task next = m.tasks[--m.task_count];
        if (cm_ok(err))
            mine_sublog(&m, &next.log, next.parent);
        cm_sublog_free(&next.log);
        cm_notify_share(observer, "mining", tree->labels.count, log->activity_count, bytes);
    }
    free(m.tasks);
    cm_unmap(m.counts, counts_size);
    free(m.graph);
    free(m.trial);
    return cm_ok(err) && cm_tree_tidy(tree, err);
}
