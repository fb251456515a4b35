/* The one interface of all analyses. Each is a file of this folder and a line of analyses/registry.h.
 *
 * An analysis folds this rank's blocks into integers, which merge in any order, so its result cannot depend
 * on which rank saw which case. It merges through analyses/tallies, and leaves tables in the answer. */
#pragma once

#include "analyses/answer.h"
#include "analyses/measure.h"

/* The same on every rank. All borrowed, and valid until the analysis is closed. */
typedef struct {
    const cm_options *options;
    const cm_observer *observer;
    const cm_schema *schema;
    const cm_calendar *calendar; /* for cm_duration */
    uint64_t rows;               /* of the whole log */
    uint64_t variants;           /* how many of the most frequent the totals are to have */
    size_t budget;               /* of the whole job, for limits */
    cm_workspace space;          /* what this analysis may take while it counts */
} cm_analysis_plan;

/* Of the functions, all but `finish` may be NULL. */
typedef struct cm_analysis {
    const char *tables[2]; /* the names of those that it can give */

    /* Those whose part of the answer it uses. They stand before it in the registry. */
    const struct cm_analysis *needs[3];

    /* Without it, every job asks for it. */
    bool (*is_asked)(const cm_options *options);

    /* What it needs of each block: further columns, which cm_schema_find then knows, parts and measures. */
    bool (*project)(const cm_options *options, cm_projection *projection, cm_error *err);
    unsigned parts, measures;

    /* The most memory that it could use, beside a fixed amount for each name. It may get less, and must then
     * spill. */
    size_t (*reserve)(const cm_analysis_plan *plan);

    /* `state` has `size` bytes, zeroed at first, and does not move. Only `finish` is collective, and all
     * ranks must agree on its result. `close` always comes last, even without `open`. */
    size_t size;
    bool (*open)(void *state, const cm_analysis_plan *plan, cm_error *err);
    bool (*add)(void *state, const cm_measures *measures, cm_error *err);
    bool (*finish)(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err);
    void (*close)(void *state);
} cm_analysis;

/* A `reserve` for an analysis whose tally grows with the log. */
static inline size_t cm_reserve_all(const cm_analysis_plan *plan)
{
    return plan->budget;
}
