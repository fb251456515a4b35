/* --network similar: Pearson's correlation of two resources' events per activity. A resource that does every
 * activity equally often has none. */
#include "analyses/registry.h"
#include "base/notify.h"
#include "base/number.h"

#include <math.h>
#include <stdlib.h>

#define MOST_COMPARED 2000 /* those with the most events, since every pair has a similarity */

static const cm_field fields[] = {{"source", CM_FIELD_RESOURCE, false},
                                  {"target", CM_FIELD_RESOURCE, false},
                                  {"common_activities", CM_FIELD_COUNT, false},
                                  {"correlation", CM_FIELD_FRACTION, false}};

typedef struct {
    cm_link link;
    double correlation;
} similarity;

static bool read_row(cm_table_cursor *cursor, cm_error *err)
{
    similarity pair;
    if (!cm_spool_next(&cursor->reader, &pair, sizeof pair, err))
        return false;
    cursor->row[0].id = pair.link.source;
    cursor->row[1].id = pair.link.target;
    cursor->row[2].count = pair.link.count;
    cursor->row[3].fraction = pair.correlation;
    return true;
}

static const cm_table_form form = {"similar-activities", CM_FIELDS(fields), .read = read_row};

/* Sums are whole numbers up to the last division, so nothing is lost where counts are large and alike. */
typedef struct {
    uint32_t resource;
    size_t first, end; /* of its tasks */
    cm_sum events, squares;
} profile;

typedef struct {
    uint32_t activity;
    uint64_t events;
} task;

typedef struct {
    const cm_totals *totals;
    profile *profiles; /* by resource */
    task *tasks;
    size_t profile_count, task_count, task_capacity;
    uint64_t *events_of; /* by activity, for the resource at hand */
} comparison;

static int busiest_first(const void *left, const void *right)
{
    const profile *a = left, *b = right;
    return a->events != b->events ? CM_COMPARE(b->events, a->events) : CM_COMPARE(a->resource, b->resource);
}

static int by_resource(const void *left, const void *right)
{
    return CM_COMPARE(((const profile *)left)->resource, ((const profile *)right)->resource);
}

/* Keeps the busiest whenever twice as many have gathered. */
static void choose_resources(comparison *c)
{
    const cm_nodes *resources = &c->totals->resources;
    for (uint32_t r = 0; r < resources->count; r++) {
        c->profiles[c->profile_count++] = (profile){.resource = r, .events = resources->totals[r].events};
        if (c->profile_count == 2 * MOST_COMPARED || r + 1 == resources->count) {
            qsort(c->profiles, c->profile_count, sizeof *c->profiles, busiest_first);
            c->profile_count = CM_MIN(c->profile_count, MOST_COMPARED);
        }
    }
    qsort(c->profiles, c->profile_count, sizeof *c->profiles, by_resource);
}

static bool load_tasks(comparison *c, cm_error *err)
{
    cm_spool_reader reader = {.spool = c->totals->resource_activities};
    profile *next = c->profiles, *end = next + c->profile_count;
    for (cm_resource_activity row; cm_ok(err) && cm_spool_next(&reader, &row, sizeof row, err);) {
        while (next < end && next->resource < row.resource)
            next++;
        if (next == end || next->resource != row.resource ||
            !CM_RESERVE(c->tasks, c->task_capacity, c->task_count + 1, err))
            continue;
        next->first = next->squares ? next->first : c->task_count;
        c->tasks[c->task_count++] = (task){row.activity, row.events};
        next->end = c->task_count;
        next->squares += (cm_sum)row.events * row.events;
    }
    cm_spool_reader_free(&reader);
    return cm_ok(err);
}

/* The covariance, times the square of the number of activities. */
static double covariance(const comparison *c, const profile *a, const profile *b, cm_sum products)
{
    cm_sum together = products * c->totals->activities.count, apart = a->events * b->events;
    return together >= apart ? (double)(together - apart) : -(double)(apart - together);
}

static bool add_link(const comparison *c, const profile *a, const profile *b, cm_table *links, cm_error *err)
{
    cm_link link = {.source = a->resource, .target = b->resource};
    cm_sum products = 0;
    for (const task *t = c->tasks + b->first; t < c->tasks + b->end; t++) {
        products += (cm_sum)t->events * c->events_of[t->activity];
        link.count += c->events_of[t->activity] > 0;
    }
    double spread = sqrt(covariance(c, a, a, a->squares) * covariance(c, b, b, b->squares));
    if (spread == 0)
        return true;
    const similarity pair = {link, covariance(c, a, b, products) / spread};
    return cm_table_append_record(links, &pair, sizeof pair, err);
}

static void compare_with_later(comparison *c, const profile *own, cm_table *links, cm_error *err)
{
    for (size_t t = own->first; t < own->end; t++)
        c->events_of[c->tasks[t].activity] = c->tasks[t].events;
    for (const profile *other = own + 1; other < c->profiles + c->profile_count && cm_ok(err); other++)
        add_link(c, own, other, links, err);
    for (size_t t = own->first; t < own->end; t++)
        c->events_of[c->tasks[t].activity] = 0;
}

static void compare_all(const cm_totals *totals, cm_table *links, cm_error *err)
{
    comparison c = {.totals = totals};
    c.profiles = cm_allocate(2 * MOST_COMPARED, sizeof *c.profiles, err);
    c.events_of = cm_allocate(totals->activities.count, sizeof *c.events_of, err);
    if (cm_ok(err)) {
        choose_resources(&c);
        load_tasks(&c, err);
    }
    for (size_t i = 0; i < c.profile_count && cm_ok(err); i++)
        compare_with_later(&c, &c.profiles[i], links, err);
    free(c.profiles);
    free(c.tasks);
    free(c.events_of);
}

static bool is_asked(const cm_options *options)
{
    return options->networks & CM_NETWORK_SIMILAR;
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    (void)state;
    const size_t resources = answer->totals.resources.count;
    if (resources > MOST_COMPARED)
        cm_notify(plan->observer, "--network similar compares the %s resources with the most events, of %s",
                  cm_show_count(MOST_COMPARED).text, cm_show_count(resources).text);
    cm_table *table = cm_answer_add_table(answer, &form, err);
    if (plan->space.team->rank == 0)
        compare_all(&answer->totals, table, err);
    return cm_table_collect(table, plan->space.team, err);
}

const cm_analysis cm_analysis_similar_activities = {
    .tables = {"similar-activities"},
    .needs = {&cm_analysis_resource_activities},
    .is_asked = is_asked,
    .finish = finish,
};
