#include "ask/panel.h"

#include "base/memory.h"
#include "base/nearest.h"
#include "options/words.h"

#include <stdlib.h>

#define ADDRESS(name) &cm_analysis_##name,
static const cm_analysis *const registry[] = {CM_ANALYSES(ADDRESS)};

static bool is_asked(const cm_analysis *analysis, const cm_options *options)
{
    return !analysis->is_asked || analysis->is_asked(options);
}

static bool choose_giver(const char *table, const cm_options *options, bool *chosen, cm_error *err)
{
    cm_nearest nearest = {.typed = cm_text_of(table)};
    for (size_t i = 0; i < CM_ANALYSIS_COUNT; i++)
        for (size_t t = 0; t < CM_COUNT_OF(registry[i]->tables) && registry[i]->tables[t]; t++) {
            cm_nearest_offer(&nearest, cm_text_of(registry[i]->tables[t]));
            if (strcmp(registry[i]->tables[t], table) != 0)
                continue;
            chosen[i] = true;
            return is_asked(registry[i], options) ||
                   cm_fail_usage(err, "the table %s needs the option that asks for it", table);
        }
    if (nearest.name.bytes)
        return cm_fail_usage(err, "there is no table %s; did you mean %s?", cm_show(nearest.typed).text,
                             cm_show(nearest.name).text);
    return cm_fail_usage(err, "there is no table %s", cm_show(nearest.typed).text);
}

/* What an analysis needs stands before it, so one pass from the end finds all. */
static void choose_needed(bool *chosen)
{
    for (size_t i = CM_ANALYSIS_COUNT; i--;)
        for (size_t earlier = 0; chosen[i] && earlier < i; earlier++)
            for (size_t need = 0; need < CM_COUNT_OF(registry[i]->needs); need++)
                chosen[earlier] |= registry[i]->needs[need] == registry[earlier];
}

bool cm_panel_choose(cm_panel *panel, const cm_options *options, const cm_words *tables, cm_error *err)
{
    bool chosen[CM_ANALYSIS_COUNT];
    for (size_t i = 0; i < CM_ANALYSIS_COUNT; i++)
        chosen[i] = !tables && is_asked(registry[i], options);
    for (size_t i = 0; tables && i < tables->count; i++)
        if (!choose_giver(tables->items[i], options, chosen, err))
            return false;
    choose_needed(chosen);
    for (size_t i = 0; i < CM_ANALYSIS_COUNT; i++)
        if (chosen[i])
            panel->members[panel->count++].analysis = registry[i];
    return true;
}

bool cm_tables_asked_for(const cm_options *options, cm_words *tables, cm_error *err)
{
    for (size_t i = 0; i < CM_ANALYSIS_COUNT && cm_ok(err); i++)
        if (registry[i]->tables[0] && registry[i]->is_asked && registry[i]->is_asked(options))
            cm_words_add(tables, registry[i]->tables[0], err);
    return cm_ok(err);
}

bool cm_panel_project(const cm_panel *panel, const cm_options *options, cm_projection *projection,
                      cm_error *err)
{
    for (const cm_panel_member *member = panel->members; member < panel->members + panel->count; member++)
        if (member->analysis->project && !member->analysis->project(options, projection, err))
            return false;
    return true;
}

unsigned cm_panel_parts(const cm_panel *panel)
{
    unsigned parts = 0;
    for (size_t i = 0; i < panel->count; i++)
        parts |= panel->members[i].analysis->parts;
    return parts;
}

static int compare_sizes(const void *a, const void *b)
{
    return CM_COMPARE(*(const size_t *)a, *(const size_t *)b);
}

/* The modest get what they reserve, and the others equal parts of the rest. Returns the size of such a part.
 */
static size_t fair_limit(const cm_panel *panel, size_t memory)
{
    size_t wanted[CM_ANALYSIS_COUNT];
    for (size_t i = 0; i < panel->count; i++)
        wanted[i] = panel->members[i].plan.space.memory;
    qsort(wanted, panel->count, sizeof *wanted, compare_sizes);
    for (size_t i = 0; i < panel->count; memory -= wanted[i++])
        if (wanted[i] > memory / (panel->count - i))
            return memory / (panel->count - i);
    return SIZE_MAX;
}

bool cm_panel_open(cm_panel *panel, const cm_analysis_plan *plan, cm_error *err)
{
    cm_panel_member *const end = panel->members + panel->count;
    panel->measures.calendar = plan->calendar;
    for (cm_panel_member *member = panel->members; member < end; member++) {
        member->plan = *plan;
        member->plan.space.memory = member->analysis->reserve ? member->analysis->reserve(plan) : 0;
        panel->measures.wanted |= member->analysis->measures;
    }
    const size_t limit = fair_limit(panel, plan->space.memory);
    for (cm_panel_member *member = panel->members; member < end && cm_ok(err); member++) {
        member->plan.space.memory = CM_MIN(member->plan.space.memory, limit);
        member->state = cm_allocate(1, member->analysis->size, err);
        if (member->state && member->analysis->open)
            member->analysis->open(member->state, &member->plan, err);
    }
    return cm_ok(err);
}

bool cm_panel_add(cm_panel *panel, const cm_block *block, cm_error *err)
{
    bool added = cm_measure(&panel->measures, block, err);
    for (const cm_panel_member *member = panel->members; added && member < panel->members + panel->count;
         member++)
        added = !member->analysis->add || member->analysis->add(member->state, &panel->measures, err);
    return added;
}

static void close_member(cm_panel_member *member)
{
    if (member->state && member->analysis->close)
        member->analysis->close(member->state);
    free(member->state);
    member->state = NULL;
}

bool cm_panel_finish(cm_panel *panel, cm_answer *answer, cm_error *err)
{
    cm_measures_free(&panel->measures);
    for (cm_panel_member *member = panel->members; member < panel->members + panel->count; member++) {
        if (!member->analysis->finish(member->state, &member->plan, answer, err))
            return false;
        close_member(member);
    }
    return true;
}

void cm_panel_close(cm_panel *panel)
{
    cm_measures_free(&panel->measures);
    while (panel->count)
        close_member(&panel->members[--panel->count]);
}
