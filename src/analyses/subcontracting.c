/* --network subcontracting: the target does one event between two of the source's. */
#include "analyses/registry.h"
#include "analyses/tallies/links.h"

static const cm_field fields[] = {{"source", CM_FIELD_RESOURCE, false},
                                  {"target", CM_FIELD_RESOURCE, false},
                                  {"count", CM_FIELD_COUNT, false},
                                  {"per_case", CM_FIELD_FRACTION, false}};
static const cm_table_form form = {"subcontracting", CM_FIELDS(fields)};

typedef struct {
    cm_link_tally links;
    uint32_t contractor, between; /* the resources of the last two events */
} tally;

static bool is_asked(const cm_options *options)
{
    return options->networks & CM_NETWORK_SUBCONTRACTING;
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    const cm_block *block = measures->block;
    for (size_t i = 0; i < block->count; i++) {
        if (cm_block_opens_case(block, i))
            t->contractor = t->between = CM_NO_RESOURCE;
        if (block->resources[i] == t->contractor &&
            !cm_link_tally_add(&t->links, t->contractor, t->between, err))
            return false;
        t->contractor = t->between;
        t->between = block->resources[i];
    }
    return true;
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    (void)plan;
    return cm_link_tally_finish(state, &form, answer, err);
}

const cm_analysis cm_analysis_subcontracting = {
    .tables = {"subcontracting"},
    .needs = {&cm_analysis_resources},
    .is_asked = is_asked,
    .reserve = cm_link_tally_reserve,
    .size = sizeof(tally),
    .open = cm_link_tally_open,
    .add = add,
    .finish = finish,
    .close = cm_link_tally_free,
};
