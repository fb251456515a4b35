#include "analyses/traits/outcome.h"

#include "log/hint.h"

#define CASES_PER_VALUE 5

bool cm_outcome_init(cm_outcome *outcome, const cm_options *options, const cm_schema *schema, cm_error *err)
{
    *outcome = (cm_outcome){.activity = CM_NO_ID};
    return !options->outcome || cm_find_activity(&schema->activities, "--outcome",
                                                 cm_text_of(options->outcome), &outcome->activity, err);
}

bool cm_outcome_watch(cm_outcome *outcome, const cm_block *block, cm_error *err)
{
    if (!CM_RESERVE(outcome->has, outcome->capacity, block->case_count, err))
        return false;
    uint8_t *restrict has = outcome->has;
    const uint32_t *cases = block->cases, *activities = block->activities, wanted = outcome->activity;
    if (block->opens)
        memset(has, 0, block->case_count);
    for (size_t i = 0, count = wanted == CM_NO_ID ? 0 : block->count; i < count; i++)
        has[cases[i]] |= activities[i] == wanted;
    return true;
}

bool cm_restates_outcome(uint64_t surprises, uint64_t values, uint64_t outcomes, uint64_t cases)
{
    /* Without the column, the rarer outcome would be all surprises. And values that each have a case or two
     * tell everything about them. */
    const uint64_t rarer = CM_MIN(outcomes, cases - outcomes);
    return rarer > 0 && surprises * CM_FEWER_SURPRISES <= rarer && values * CASES_PER_VALUE <= cases;
}
