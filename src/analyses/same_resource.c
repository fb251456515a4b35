/* --same-resource: who did both activities, and in how many cases. */
#include "analyses/traits/same_resource.h"

#include <stdlib.h>

#include "analyses/headline.h"
#include "analyses/registry.h"
#include "base/json.h"
#include "base/page_name.h"
#include "base/strongest.h"
#include "options/filter_sets.h"

#define SHOWN_RESOURCES 500

static const cm_field fields[] = {{"source", CM_FIELD_TEXT, false},
                                  {"target", CM_FIELD_TEXT, false},
                                  {"resource", CM_FIELD_TEXT, false},
                                  {"cases", CM_FIELD_COUNT, false}};
static const cm_table_form form = {"same-resource", CM_FIELDS(fields)};

typedef struct {
    char *const *activities;
    cm_same_resource finder;
    uint64_t *cases; /* by resource */
} pair;

typedef struct {
    pair *pairs;
    size_t count;
} tally;

static size_t count_pairs(const cm_options *options)
{
    size_t count = 0;
    CM_FOR_EACH_FILTER_SET (set, options)
        count += set->invert ? 0 : set->same_resource.count / 2;
    return count;
}

static bool is_asked(const cm_options *options)
{
    return count_pairs(options) > 0;
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    t->pairs = cm_allocate(count_pairs(plan->options), sizeof *t->pairs, err);
    CM_FOR_EACH_FILTER_SET (set, plan->options)
        for (size_t i = 0; !set->invert && i < set->same_resource.count && cm_ok(err); i += 2) {
            pair *own = &t->pairs[t->count++];
            own->activities = set->same_resource.items + i;
            own->cases = cm_allocate(plan->schema->resources.count, sizeof *own->cases, err);
            cm_same_resource_init(&own->finder, own->activities, plan->schema, err);
        }
    return cm_ok(err);
}

static void close_tally(void *state)
{
    tally *t = state;
    for (size_t i = 0; i < t->count; i++) {
        cm_same_resource_free(&t->pairs[i].finder);
        free(t->pairs[i].cases);
    }
    free(t->pairs);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    for (pair *own = t->pairs;
         own < t->pairs + t->count && cm_same_resource_find(&own->finder, measures, err); own++)
        for (size_t i = 0; i < own->finder.count; i++)
            own->cases[measures->block->resources[own->finder.events[i]]]++;
    return cm_ok(err);
}

static int most_first(const void *left, const void *right)
{
    const cm_weighted *a = left, *b = right;
    return a->weight != b->weight ? CM_COMPARE(b->weight, a->weight) : CM_COMPARE(a->key, b->key);
}

/* Adds its rows to the table, and returns what the view shows. */
static json_t *conclude(const pair *own, const cm_numbering *resources, cm_table *table, cm_answer *answer,
                        cm_error *err)
{
    const cm_text source = cm_text_of(own->activities[0]), target = cm_text_of(own->activities[1]);
    cm_weighted shown[SHOWN_RESOURCES];
    cm_strongest most = {.items = shown, .limit = SHOWN_RESOURCES};
    uint64_t count = 0;
    for (size_t id = 0; id < resources->count && cm_ok(err); id++) {
        const cm_value row[] = {CM_VALUE(text, source), CM_VALUE(text, target),
                                CM_VALUE(text, resources->names[id]), CM_VALUE(count, own->cases[id])};
        count += own->cases[id] && cm_table_append(table, row, err);
        cm_strongest_offer(&most, own->cases[id], id);
    }
    qsort(shown, most.count, sizeof *shown, most_first);
    json_t *rows = json_array();
    for (size_t i = 0; i < most.count; i++)
        cm_json_append(&rows, json_pack("[oo]", cm_page_name_value(resources->names[shown[i].key]),
                                        cm_json_count(shown[i].weight)));

    cm_headline headline = {answer, "Four eyes:", .err = err};
    if (most.count)
        cm_say(&headline, "In %s one resource did both %s and %s; most often %s, in %s.",
               cm_show_cases(answer->totals.cases).text, cm_show(source).text, cm_show(target).text,
               cm_show(resources->names[shown[0].key]).text, cm_show_count(shown[0].weight).text);
    else
        cm_say(&headline, "Nobody did both %s and %s in these cases.", cm_show(source).text,
               cm_show(target).text);
    return json_pack("{so so so so so}", "says", headline.sentences, "source", cm_page_name_value(source),
                     "target", cm_page_name_value(target), "rows", rows, "count", cm_json_count(count));
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    const cm_team *team = plan->space.team;
    for (size_t i = 0; i < t->count; i++)
        cm_team_reduce(team, t->pairs[i].cases, plan->schema->resources.count);
    cm_table *table = cm_answer_add_table(answer, &form, err);
    if (team->rank == 0 && answer->totals.cases) {
        json_t *pairs = json_array();
        for (size_t i = 0; i < t->count; i++)
            cm_json_append(&pairs, conclude(&t->pairs[i], &plan->schema->resources, table, answer, err));
        cm_answer_add_section(answer, "sameResource", pairs, err);
    }
    return cm_table_collect(table, team, err);
}

const cm_analysis cm_analysis_same_resource = {
    .tables = {"same-resource"},
    .is_asked = is_asked,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
