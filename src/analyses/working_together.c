/* --network together: the cases in which two resources both have an event. */
#include "analyses/registry.h"
#include "analyses/tallies/links.h"
#include "base/memory.h"
#include "base/number.h"

#include <stdlib.h>

#define MOST_IN_A_CASE 5000 /* since its pairs grow with the square of its resources */

static const cm_field fields[] = {{"source", CM_FIELD_RESOURCE, false},
                                  {"target", CM_FIELD_RESOURCE, false},
                                  {"cases", CM_FIELD_COUNT, false},
                                  {"share", CM_FIELD_FRACTION, false}};
static const cm_table_form form = {"working-together", CM_FIELDS(fields)};

typedef struct {
    cm_link_tally links;
    bool *is_present; /* in the open case, by resource */
    uint32_t present[MOST_IN_A_CASE];
    size_t present_count;
} tally;

static bool is_asked(const cm_options *options)
{
    return options->networks & CM_NETWORK_TOGETHER;
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    t->is_present = cm_allocate(plan->schema->resources.count, sizeof *t->is_present, err);
    return t->is_present && cm_link_tally_open(&t->links, plan, err);
}

static bool meet(tally *t, uint32_t resource, cm_text id, cm_error *err)
{
    if (resource == CM_NO_RESOURCE || t->is_present[resource])
        return true;
    if (t->present_count == MOST_IN_A_CASE)
        return cm_fail(
            err,
            "case %s has more than %s resources, too many pairs for --network together; check that "
            "--case and --resource name the right columns",
            cm_show(id).text, cm_show_count(MOST_IN_A_CASE).text);
    t->present[t->present_count++] = resource;
    t->is_present[resource] = true;
    return true;
}

static void close_case(tally *t, cm_error *err)
{
    while (t->present_count) {
        const uint32_t last = t->present[--t->present_count];
        t->is_present[last] = false;
        for (size_t i = 0; i < t->present_count && cm_ok(err); i++)
            cm_link_tally_add(&t->links, CM_MIN(last, t->present[i]), CM_MAX(last, t->present[i]), err);
    }
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    const cm_block *block = measures->block;
    for (size_t c = 0; c < block->case_count && cm_ok(err); c++) {
        for (size_t i = block->firsts[c]; i < block->firsts[c + 1]; i++)
            if (!meet(state, block->resources[i], cm_block_id(block, c), err))
                return false;
        if (block->closes)
            close_case(state, err);
    }
    return cm_ok(err);
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    (void)plan;
    return cm_link_tally_finish(state, &form, answer, err);
}

static void close_tally(void *state)
{
    cm_link_tally_free(state);
    free(((tally *)state)->is_present);
}

const cm_analysis cm_analysis_working_together = {
    .tables = {"working-together"},
    .needs = {&cm_analysis_resources},
    .is_asked = is_asked,
    .parts = CM_HAS_IDS,
    .reserve = cm_link_tally_reserve,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
