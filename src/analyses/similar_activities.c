/* Sums are whole numbers up to the last division, so nothing is lost where counts are large and alike. */
#include <math.h>
#include <stdlib.h>

#include "analyses/networks.h"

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
        if (c->profile_count == 2 * CM_MOST_RESOURCES_COMPARED || r + 1 == resources->count) {
            qsort(c->profiles, c->profile_count, sizeof *c->profiles, busiest_first);
            c->profile_count = CM_MIN(c->profile_count, CM_MOST_RESOURCES_COMPARED);
        }
    }
    qsort(c->profiles, c->profile_count, sizeof *c->profiles, by_resource);
}

static bool load_tasks(comparison *c, cm_error *err)
{
    cm_spool_reader reader = {.spool = &c->totals->resource_activities};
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

static bool add_link(const comparison *c, const profile *a, const profile *b, cm_spool *links, cm_error *err)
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
    link.value = covariance(c, a, b, products) / spread;
    return cm_spool_append(links, &link, sizeof link, err);
}

static void compare_with_later(comparison *c, const profile *own, cm_spool *links, cm_error *err)
{
    for (size_t t = own->first; t < own->end; t++)
        c->events_of[c->tasks[t].activity] = c->tasks[t].events;
    for (const profile *other = own + 1; other < c->profiles + c->profile_count && cm_ok(err); other++)
        add_link(c, own, other, links, err);
    for (size_t t = own->first; t < own->end; t++)
        c->events_of[c->tasks[t].activity] = 0;
}

bool cm_similar_activities(const cm_totals *totals, cm_workspace space, cm_network *network, cm_error *err)
{
    *network = (cm_network){totals->resources.names, cm_spool_new(space.scratch, space.memory / 8)};
    comparison c = {.totals = totals};
    c.profiles = cm_allocate(2 * CM_MOST_RESOURCES_COMPARED, sizeof *c.profiles, err);
    c.events_of = cm_allocate(totals->activities.count, sizeof *c.events_of, err);
    if (cm_ok(err)) {
        choose_resources(&c);
        load_tasks(&c, err);
    }
    for (size_t i = 0; i < c.profile_count && cm_ok(err); i++)
        compare_with_later(&c, &c.profiles[i], &network->links, err);
    free(c.profiles);
    free(c.tasks);
    free(c.events_of);
    return cm_ok(err);
}
