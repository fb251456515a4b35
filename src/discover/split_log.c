#include "discover/split_log.h"

typedef struct {
    const uint16_t *group_of;
    cm_sublog *parts;
    cm_error *err;
    uint16_t number_in_group[CM_MAX_MINED_ACTIVITIES];
    /* The groups of the steps at hand, and a figure for each. Figures are 0 between uses. */
    uint16_t present[CM_MAX_MINED_ACTIVITIES];
    size_t present_count;
    size_t figure[CM_MAX_MINED_ACTIVITIES];
    bool seen[CM_MAX_MINED_ACTIVITIES];
} splitter;

static size_t *figure_of(splitter *s, uint16_t group)
{
    if (!s->figure[group])
        s->present[s->present_count++] = group;
    return &s->figure[group];
}

static void forget_figures(splitter *s)
{
    while (s->present_count)
        s->figure[s->present[--s->present_count]] = 0;
}

/* Gives a group a trace of its own steps among these. */
static void project(splitter *s, cm_trace trace, uint16_t group)
{
    cm_sublog *part = &s->parts[group];
    if (!CM_RESERVE(part->steps, part->step_capacity, part->step_count + trace.length, s->err))
        return;
    size_t count = part->step_count;
    for (size_t i = 0; i < trace.length; i++) {
        part->steps[count] = s->number_in_group[trace.steps[i]];
        count += s->group_of[trace.steps[i]] == group;
    }
    part->step_count = count;
    cm_sublog_end_trace(part, trace.cases, s->err);
}

/* The last of the groups with the highest figure. */
static uint16_t take_leader(splitter *s)
{
    uint16_t best = s->present[0];
    for (size_t i = 1; i < s->present_count; i++) {
        uint16_t group = s->present[i];
        if (s->figure[group] > s->figure[best] || (s->figure[group] == s->figure[best] && group > best))
            best = group;
    }
    forget_figures(s);
    return best;
}

static void split_choice(splitter *s, cm_trace trace)
{
    for (size_t i = 0; i < trace.length; i++)
        ++*figure_of(s, s->group_of[trace.steps[i]]);
    project(s, trace, take_leader(s));
}

static void split_parallel(splitter *s, cm_trace trace)
{
    for (size_t i = 0; i < trace.length; i++)
        *figure_of(s, s->group_of[trace.steps[i]]) = 1;
    for (size_t i = 0; i < s->present_count; i++)
        project(s, trace, s->present[i]);
    forget_figures(s);
}

static void sort_present_groups(splitter *s)
{
    for (size_t i = 1; i < s->present_count; i++) {
        uint16_t group = s->present[i];
        size_t at = i;
        for (; at && s->present[at - 1] > group; at--)
            s->present[at] = s->present[at - 1];
        s->present[at] = group;
    }
}

/* Each group takes the stretch in which its own steps most outnumber those of later groups. */
static void split_sequence(splitter *s, cm_trace trace)
{
    for (size_t i = 0; i < trace.length; i++)
        *figure_of(s, s->group_of[trace.steps[i]]) = i + 1;
    sort_present_groups(s);
    size_t begin = 0;
    for (size_t g = 0; g < s->present_count; g++) {
        uint16_t group = s->present[g];
        size_t end = begin;
        int64_t lead = 0, best_lead = 0;
        for (size_t i = begin; i < s->figure[group]; i++) {
            uint16_t other = s->group_of[trace.steps[i]];
            lead += (other == group) - (other > group);
            if (lead > best_lead) {
                best_lead = lead;
                end = i + 1;
            }
        }
        project(s, (cm_trace){trace.steps + begin, end - begin, trace.cases}, group);
        begin = end;
    }
    forget_figures(s);
}

/* The redo group that shares the most distinct activities with a run. */
static uint16_t redo_group_of(splitter *s, cm_trace run)
{
    for (size_t i = 0; i < run.length; i++) {
        if (!s->seen[run.steps[i]])
            ++*figure_of(s, s->group_of[run.steps[i]]);
        s->seen[run.steps[i]] = true;
    }
    for (size_t i = 0; i < run.length; i++)
        s->seen[run.steps[i]] = false;
    return take_leader(s);
}

/* Starts and ends are in the body, so runs of the body and of redo parts take turns. */
static void split_loop(splitter *s, cm_trace trace)
{
    for (size_t begin = 0, end = 0; begin < trace.length; begin = end) {
        bool in_body = s->group_of[trace.steps[begin]] == 0;
        while (end < trace.length && (s->group_of[trace.steps[end]] == 0) == in_body)
            end++;
        cm_trace run = {trace.steps + begin, end - begin, trace.cases};
        project(s, run, in_body ? 0 : redo_group_of(s, run));
    }
}

static bool deal_activities(splitter *s, const cm_sublog *log, size_t group_count)
{
    for (size_t a = 0; a < log->activity_count; a++)
        s->number_in_group[a] = (uint16_t)s->parts[s->group_of[a]].activity_count++;
    for (size_t g = 0; g < group_count; g++) {
        s->parts[g].steps_when_merged = log->steps_when_merged;
        s->parts[g].activities = cm_allocate(s->parts[g].activity_count, sizeof(uint32_t), s->err);
        if (!s->parts[g].activities)
            return false;
    }
    for (size_t a = 0; a < log->activity_count; a++)
        s->parts[s->group_of[a]].activities[s->number_in_group[a]] = log->activities[a];
    return true;
}

bool cm_split_log(const cm_sublog *log, const cm_cut *cut, cm_sublog *parts, cm_error *err)
{
    static void (*const split_trace[])(splitter *, cm_trace) = {
        [CM_TREE_CHOICE] = split_choice,
        [CM_TREE_SEQUENCE] = split_sequence,
        [CM_TREE_PARALLEL] = split_parallel,
        [CM_TREE_LOOP] = split_loop,
    };
    splitter s = {.group_of = cut->group_of, .parts = parts, .err = err};
    if (!deal_activities(&s, log, cut->group_count))
        return false;
    for (size_t t = 0; t < log->trace_count && cm_ok(err); t++)
        split_trace[cut->kind](&s, cm_sublog_trace_at(log, t));
    if (cut->kind == CM_TREE_SEQUENCE || cut->kind == CM_TREE_PARALLEL)
        for (size_t g = 0; g < cut->group_count; g++)
            parts[g].empty_cases = log->cases - parts[g].cases;
    return cm_ok(err);
}
