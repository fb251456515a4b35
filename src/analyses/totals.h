/* The counts of a whole log, on rank 0: all that the writers and the report draw on.
 *
 * Activities and resources are those that occur, numbered in bytewise order of their names, so that sorting
 * by id is sorting by name. Durations are microseconds. Tables that can outgrow memory are spools. */
#pragma once

#include "base/dictionary.h"
#include "base/sketch.h"
#include "log/census.h"
#include "spill/spool.h"

/* An activity or a resource. */
typedef struct {
    cm_sum work;
    uint64_t events, cases, starts, ends, repeat_cases;
} cm_node_totals;

typedef struct {
    size_t count;
    cm_text *names; /* valid UTF-8, padded, not empty; the bytes belong to the job's dictionaries */
    cm_node_totals *totals;
} cm_nodes;

/* The median and the 95th percentile are within 1%. The rest is exact. */
typedef struct {
    cm_sum total;
    int64_t min, median, p95, max;
} cm_durations;

/* `count` is not 0. */
static inline cm_durations cm_durations_of(const cm_sketch *sketch, uint64_t count, cm_sum total, int64_t min,
                                           int64_t max)
{
    return (cm_durations){total, min, cm_sketch_quantile(sketch, count, 50, min, max),
                          cm_sketch_quantile(sketch, count, 95, min, max), max};
}

/* A directly-follows pair. */
typedef struct {
    cm_durations wait;
    uint64_t count, cases;
    uint64_t back; /* how often it is taken the other way round. A loop is its own way back */
    uint32_t source, target;
} cm_step;

/* Two resources, and how often they are related. Where that has no direction, the source is the lesser. */
typedef struct {
    uint32_t source, target;
    uint64_t count;
} cm_link;

typedef struct {
    cm_sum work;
    uint32_t resource, activity;
    uint64_t events;
} cm_resource_activity;

/* In a spool, `length` activity ids of type uint32_t follow it. */
typedef struct {
    cm_sum duration; /* of its cases together */
    uint64_t cases, length;
} cm_variant_totals;

/* Cases whose duration is in [low, high). Bins are at most 1/64 of `low` wide. */
typedef struct {
    int64_t low, high;
    uint64_t cases;
} cm_duration_bin;

#define CM_TIMELINE_BINS 512

/* Bin i is [origin + i * width, origin + (i + 1) * width). The width is round, from a second up. */
typedef struct {
    cm_time origin;
    int64_t width;
    size_t count;
    uint64_t events[CM_TIMELINE_BINS], case_starts[CM_TIMELINE_BINS], case_ends[CM_TIMELINE_BINS];
} cm_timeline;

/* Owns its arrays. Zeroed is empty. */
typedef struct {
    uint64_t events, cases, variant_count;
    uint64_t largest_case; /* in events */
    bool timed;            /* if not, all times and durations are 0 and are written as empty or null */
    cm_time first_time, last_time;
    cm_durations case_duration;
    cm_duration_bin *duration_bins; /* those that are not empty, ascending */
    size_t duration_bin_count;
    cm_timeline timeline;
    cm_quality quality;

    cm_nodes activities, resources; /* on every rank, but for their work */
    cm_step *steps;                 /* by source, then target */
    size_t step_count;

    /* The rows of three tables, which are borrowed. */
    const cm_spool *handovers;           /* cm_link, by source, then target */
    const cm_spool *resource_activities; /* cm_resource_activity, by resource, then activity */
    const cm_spool *variants;            /* cm_variant_totals, by rank: as many as the job asked for */
} cm_totals;

void cm_totals_free(cm_totals *totals);

/* (|a>b| - |b>a|) / (|a>b| + |b>a| + 1). For a loop, and for Start and End, `back` is 0. */
static inline double cm_dependency(uint64_t forth, uint64_t back)
{
    return ((double)forth - (double)back) / ((double)forth + (double)back + 1);
}

static inline double cm_step_dependency(const cm_step *step)
{
    return cm_dependency(step->count, step->source == step->target ? 0 : step->back);
}
