#include <stdlib.h>

#include "discover/dependency_graph.h"
#include "report/data.h"
#include "report/nodes.h"

#define ACTIVITIES 1000
#define FREQUENT_STEPS 20000
#define SLOW_STEPS 500
#define SLOW_RARE_STEPS 50
#define VARIANTS 200
#define VARIANT_LENGTH 300

static uint64_t count_of(const void *step)
{
    return ((const cm_step *)step)->count;
}

static uint64_t wait_of(const void *step)
{
    cm_sum milliseconds = ((const cm_step *)step)->wait.total / 1000;
    return (uint64_t)CM_MIN(milliseconds, UINT64_MAX);
}

static uint64_t mean_wait_of(const void *item)
{
    const cm_step *step = item;
    return (uint64_t)(step->wait.total / step->count);
}

static uint64_t median_wait_of(const void *step)
{
    return (uint64_t)((const cm_step *)step)->wait.median;
}

/* The most frequent steps and the slowest by each measure of the map. The slowest bring their activities
 * along, so that the ranking of bottlenecks is that of the whole log. */
static bool choose_steps(const cm_totals *totals, bool *steps, bool *activities, cm_error *err)
{
    size_t count = totals->step_count;
    if (count <= FREQUENT_STEPS && totals->activities.count <= ACTIVITIES) {
        memset(steps, true, count);
        return true;
    }
    if (!cm_flag_strongest(steps, totals->steps, count, sizeof(cm_step), wait_of, SLOW_STEPS, err) ||
        !cm_flag_strongest(steps, totals->steps, count, sizeof(cm_step), mean_wait_of, SLOW_RARE_STEPS,
                           err) ||
        !cm_flag_strongest(steps, totals->steps, count, sizeof(cm_step), median_wait_of, SLOW_RARE_STEPS,
                           err))
        return false;
    for (size_t i = 0; i < count; i++)
        if (steps[i])
            activities[totals->steps[i].source] = activities[totals->steps[i].target] = true;
    return cm_flag_strongest(steps, totals->steps, count, sizeof(cm_step), count_of, FREQUENT_STEPS, err);
}

/* The page needs `back` for the dependency, also where it does not hold that step. */
static void write_step(cm_page_json *json, const cm_step *step)
{
    cm_page_open(json, '[');
    cm_page_count(json, step->source);
    cm_page_count(json, step->target);
    cm_page_count(json, step->count);
    cm_page_count(json, step->back);
    cm_page_count(json, step->cases);
    cm_page_seconds(json, step->wait.total);
    cm_page_seconds(json, (uint64_t)step->wait.min);
    cm_page_seconds(json, (uint64_t)step->wait.median);
    cm_page_seconds(json, (uint64_t)step->wait.p95);
    cm_page_seconds(json, (uint64_t)step->wait.max);
    cm_page_close(json, ']');
}

static void write_steps(cm_page_json *json, const cm_totals *totals, const bool *steps,
                        const bool *activities)
{
    size_t omitted = 0;
    cm_sum waiting = 0;
    cm_page_open_table(json, "steps", "source target count back cases total min median p95 max");
    for (size_t i = 0; i < totals->step_count; i++) {
        const cm_step *step = &totals->steps[i];
        waiting += step->wait.total;
        if (steps[i] && activities[step->source] && activities[step->target])
            write_step(json, step);
        else
            omitted++;
    }
    cm_page_close_table(json, omitted);
    cm_page_key(json, "waiting");
    cm_page_seconds(json, waiting);
}

/* Reads all `length` activities, and writes the first of them. */
static void write_trace(cm_page_json *json, cm_spool_reader *reader, uint64_t length)
{
    uint32_t activity;
    cm_page_open(json, '[');
    for (uint64_t i = 0; i < length && cm_spool_next(reader, &activity, sizeof activity, json->err); i++)
        if (i < VARIANT_LENGTH)
            cm_page_count(json, activity);
    cm_page_close(json, ']');
}

static void write_variants(cm_page_json *json, const cm_totals *totals)
{
    cm_spool_reader reader = {.spool = totals->variants};
    cm_variant_totals variant;
    uint64_t written = 0;
    cm_page_open_table(json, "variants", "rank cases length total activities");
    while (written < VARIANTS && cm_spool_next(&reader, &variant, sizeof variant, json->err)) {
        cm_page_open(json, '[');
        cm_page_count(json, ++written);
        cm_page_count(json, variant.cases);
        cm_page_count(json, variant.length);
        cm_page_seconds(json, variant.duration);
        write_trace(json, &reader, variant.length);
        cm_page_close(json, ']');
    }
    cm_page_close_table(json, totals->variant_count - written);
    cm_spool_reader_free(&reader);
}

void cm_page_process(cm_page_json *json, const cm_totals *totals)
{
    bool *activities = cm_busiest_nodes(&totals->activities, ACTIVITIES, json->err);
    bool *steps = cm_allocate(totals->step_count, sizeof *steps, json->err);
    if (activities && steps && choose_steps(totals, steps, activities, json->err)) {
        cm_page_nodes(json, "activities", &totals->activities, activities);
        write_steps(json, totals, steps, activities);
        write_variants(json, totals);
    }
    free(steps);
    free(activities);
}
