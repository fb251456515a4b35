/* Stubborn sets (Valmari). The set begins with transitions of which every run to the goal fires one. A
 * disabled member brings in the producers of a place that it waits for, and an enabled one its rivals for
 * tokens. The first member that a run fires is then enabled already, and can be moved to the run's front. */
#include <stdlib.h>

#include "conform/markings.h"

/* See cm_markings_work. */
#define WORK_PER_SET 300
#define WORK_PER_MEMBER 12
#define WORK_PER_MOVE 35 /* of the search that asks */

typedef struct {
    cm_markings *markings;
    cm_means means;
    size_t count, arcs_seen;
} stubborn_set;

static void choose(stubborn_set *set, uint32_t transition)
{
    if (!set->markings->is_chosen[transition]) {
        set->markings->is_chosen[transition] = true;
        set->markings->chosen[set->count++] = transition;
    }
}

/* The consumers of a place, or its producers. */
static void choose_all(stubborn_set *set, uint32_t place, cm_side side)
{
    const cm_markings *m = set->markings;
    if (m->chosen_for[place][side] == m->sets_begun)
        return;
    m->chosen_for[place][side] = m->sets_begun;
    cm_arcs arcs = side == CM_INPUT ? m->net->places[place].consumers : m->net->places[place].producers;
    for (size_t i = 0; i < arcs.count; i++)
        if (set->means == CM_ANY_STEP || m->net->transitions[arcs.items[i].transition].label == CM_SILENT)
            choose(set, arcs.items[i].transition);
    set->arcs_seen += arcs.count;
}

static void choose_seeds(stubborn_set *set, cm_marking marking, uint32_t goal)
{
    const cm_markings *m = set->markings;
    if (goal < CM_GOAL_COVER) {
        for (uint32_t t = m->first_with_label[goal]; t != CM_NO_ID; t = m->next_with_label[t])
            choose(set, t);
        return;
    }
    for (size_t i = 0; goal == CM_GOAL_FINAL && i < marking.count; i++) {
        if (marking.items[i].count > m->net->places[marking.items[i].place].final) {
            choose_all(set, marking.items[i].place, CM_INPUT);
            return;
        }
    }
    cm_marking final = cm_marking_of(m, m->final);
    for (size_t i = 0; i < final.count; i++) {
        if (m->held[final.items[i].place] < final.items[i].count) {
            choose_all(set, final.items[i].place, CM_OUTPUT);
            return;
        }
    }
}

/* The first place that lacks tokens for a transition, or CM_NO_ID. */
static uint32_t awaited_place(const cm_markings *m, uint32_t transition)
{
    cm_arcs inputs = m->net->transitions[transition].inputs;
    for (size_t i = 0; i < inputs.count; i++)
        if (m->held[inputs.items[i].place] < inputs.items[i].weight)
            return inputs.items[i].place;
    return CM_NO_ID;
}

static void close_set(stubborn_set *set)
{
    const cm_markings *m = set->markings;
    for (size_t i = 0; i < set->count; i++) {
        uint32_t awaited = awaited_place(m, m->chosen[i]);
        if (awaited != CM_NO_ID) {
            choose_all(set, awaited, CM_OUTPUT);
            continue;
        }
        cm_arcs inputs = m->net->transitions[m->chosen[i]].inputs;
        for (size_t in = 0; in < inputs.count; in++)
            choose_all(set, inputs.items[in].place, CM_INPUT);
    }
}

/* Leaves the enabled members in `chosen`, and returns their number. */
static size_t find_moves(cm_markings *m, cm_marking marking, uint32_t goal, cm_means means)
{
    for (size_t i = 0; i < marking.count; i++)
        m->held[marking.items[i].place] = marking.items[i].count;
    stubborn_set set = {m, means, 0, 0};
    m->sets_begun++;
    choose_seeds(&set, marking, goal);
    close_set(&set);
    size_t enabled = 0;
    for (size_t i = 0; i < set.count; i++) {
        m->is_chosen[m->chosen[i]] = false;
        if (awaited_place(m, m->chosen[i]) == CM_NO_ID)
            m->chosen[enabled++] = m->chosen[i];
    }
    for (size_t i = 0; i < marking.count; i++)
        m->held[marking.items[i].place] = 0;
    qsort(m->chosen, enabled, sizeof *m->chosen, cm_compare_ids);
    m->work += WORK_PER_SET + WORK_PER_MEMBER * set.count + 2 * (set.arcs_seen + marking.count);
    return enabled;
}

static bool answer(cm_markings *m, uint32_t marking, uint32_t goal, cm_means means, cm_error *err)
{
    size_t count = find_moves(m, cm_marking_of(m, marking), goal, means);
    if (!CM_RESERVE(m->answer_ends, m->question_capacity, m->questions.count, err) ||
        !CM_RESERVE(m->answers, m->answer_capacity, m->answer_count + count + 1, err))
        return false;
    for (size_t i = 0; i < count; i++)
        m->answers[m->answer_count++] =
            (cm_firing){m->chosen[i], cm_markings_fire(m, marking, m->chosen[i], err)};
    m->answer_ends[m->questions.count - 1] = m->answer_count;
    return cm_ok(err);
}

cm_firings cm_markings_moves(cm_markings *markings, uint32_t marking, uint32_t goal, cm_means means,
                             cm_error *err)
{
    const uint32_t question[] = {marking, goal, means};
    size_t asked = markings->questions.count;
    uint32_t id =
        cm_dictionary_add(&markings->questions, (cm_text){(const char *)question, sizeof question}, err);
    if (!cm_ok(err) || (id == asked && !answer(markings, marking, goal, means, err)))
        return (cm_firings){0};
    size_t begin = id ? markings->answer_ends[id - 1] : 0;
    size_t count = markings->answer_ends[id] - begin;
    return (cm_firings){markings->answers + begin,
                        cm_markings_work(markings, WORK_PER_MOVE * (count + 1), err) ? count : 0};
}
