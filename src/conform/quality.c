#include "conform/quality.h"

#include <math.h>
#include <stdlib.h>

#include "conform/conformance.h"
#include "conform/observed_steps.h"
#include "conform/tree_costs.h"

/* The bound of each figure, as for cm_markings_work. Part of it is granted at once and the rest step by step,
 * so a search whose pace is hopeless stops early. */
#define WORK_FOR_ANY_LOG 1e9
#define WORK_PER_STEP 100
#define GRANTED_AT_ONCE 0.1

/* These fit the smallest --memory. */
#define MOST_STATES 200000
#define MOST_MEMORY (16 * CM_MIB)

typedef struct {
    const cm_variant_log *log;
    const cm_net *net;
    uint32_t *label_of, *labels; /* by activity, and of the variant at hand */
    uint64_t steps, steps_done;
    double bound;
    cm_markings markings;
    cm_error gave_up; /* the searches tell of their bounds by failing */
} meter;

static void begin_figure(meter *m)
{
    cm_error_clear(&m->gave_up);
    cm_markings_free(&m->markings);
    cm_markings_open(&m->markings, m->net, MOST_MEMORY, &m->gave_up);
    m->steps_done = 0;
}

/* Grants its work. */
static cm_labels begin_variant(meter *m, const cm_variant *variant)
{
    m->steps_done += variant->length;
    double done = (double)m->steps_done / (double)CM_MAX(m->steps, 1);
    m->markings.most_work = (uint64_t)(m->bound * (GRANTED_AT_ONCE + (1 - GRANTED_AT_ONCE) * done));
    for (size_t i = 0; i < variant->length; i++)
        m->labels[i] = m->label_of[variant->steps[i]];
    return (cm_labels){m->labels, variant->length};
}

static bool find_cost(meter *m, cm_tree_costs *by_tree, cm_aligner *by_net, const cm_variant *variant,
                      uint64_t *cost)
{
    cm_labels trace = begin_variant(m, variant);
    bool found = by_tree->tree && cm_tree_cost(by_tree, variant, cost, &m->gave_up);
    bool goes_on = cm_markings_work(&m->markings, by_tree->work, &m->gave_up);
    by_tree->work = 0;
    if (found || !goes_on)
        return goes_on;
    if (cm_markings_size(&m->markings) > MOST_MEMORY / 2)
        cm_markings_forget(&m->markings);
    found = cm_align(by_net, &m->markings, trace, MOST_STATES, &m->gave_up) == CM_SEARCH_FOUND;
    *cost = by_net->cost;
    return found;
}

static void measure_fitness(meter *m, const cm_tree *tree, cm_model_quality *quality, cm_error *err)
{
    cm_tree_costs by_tree = {0};
    cm_aligner by_net = {.takes_any = true};
    uint64_t shortest_run = 0, cost = 0;
    cm_sum lost = 0, whole = 0;
    begin_figure(m);
    bool found = quality->has_run = (!tree || cm_tree_costs_open(&by_tree, tree, m->log, err)) &&
                                    find_cost(m, &by_tree, &by_net, &(cm_variant){0}, &shortest_run);
    for (size_t v = 0; found && v < m->log->variant_count; v++) {
        const cm_variant *variant = &m->log->variants[v];
        found = find_cost(m, &by_tree, &by_net, variant, &cost);
        lost += (cm_sum)variant->cases * cost;
        whole += (cm_sum)variant->cases * (variant->length + shortest_run);
    }
    quality->fitness = found ? cm_share_left(lost, whole) : NAN;
    cm_tree_costs_free(&by_tree);
    cm_aligner_free(&by_net);
}

static bool count_allowed_steps(meter *m, uint64_t *replayed, cm_sum *allowed)
{
    cm_prefixes prefixes = {0};
    cm_states states = {0};
    bool found = true;
    begin_figure(m);
    for (size_t v = 0; found && v < m->log->variant_count; v++) {
        if (cm_markings_size(&m->markings) + cm_prefixes_size(&prefixes) > MOST_MEMORY / 2) {
            cm_markings_forget(&m->markings);
            cm_prefixes_free(&prefixes);
        }
        cm_prefix_counts counts = {0};
        cm_labels trace = begin_variant(m, &m->log->variants[v]);
        found = cm_ok(&m->gave_up) &&
                cm_count_prefixes(&prefixes, &states, &m->markings, trace, MOST_STATES, &counts, &m->gave_up);
        replayed[v] = counts.replayed;
        *allowed += (cm_sum)m->log->variants[v].cases * counts.allowed;
    }
    cm_prefixes_free(&prefixes);
    cm_states_free(&states);
    return found && cm_ok(&m->gave_up);
}

static void measure_precision(meter *m, cm_model_quality *quality, cm_error *err)
{
    uint64_t *replayed = cm_allocate(m->log->variant_count, sizeof *replayed, err);
    cm_sum allowed = 0, observed = 0;
    if (replayed && count_allowed_steps(m, replayed, &allowed) &&
        cm_count_observed_steps(m->log, m->label_of, replayed, &observed, err))
        quality->precision = cm_share_left(allowed - observed, allowed);
    free(replayed);
}

bool cm_measure_quality(const cm_net *net, const cm_tree *tree, const cm_variant_log *log, unsigned patience,
                        cm_model_quality *quality, cm_error *err)
{
    meter m = {.log = log, .net = net, .steps = cm_variant_log_steps(log)};
    size_t longest = 0;
    *quality = (cm_model_quality){NAN, NAN, false};
    for (size_t v = 0; v < log->variant_count; v++)
        longest = CM_MAX(longest, log->variants[v].length);
    m.bound = patience * (WORK_FOR_ANY_LOG + WORK_PER_STEP * (double)m.steps);
    m.labels = cm_allocate(longest, sizeof *m.labels, err);
    m.label_of = cm_allocate(log->activity_count, sizeof *m.label_of, err);
    for (size_t a = 0; cm_ok(err) && a < log->activity_count; a++)
        m.label_of[a] = cm_dictionary_find(&net->labels, log->activities[a]);
    if (cm_ok(err))
        measure_fitness(&m, tree, quality, err);
    if (cm_ok(err))
        measure_precision(&m, quality, err);
    cm_markings_free(&m.markings);
    free(m.labels);
    free(m.label_of);
    return cm_ok(err);
}
