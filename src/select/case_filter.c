#include "select/case_filter.h"

#include "base/memory.h"

#include <stdlib.h>

cm_case_filter cm_case_filter_new(cm_case_tests *tests, const cm_calendar *calendar, cm_picker picker)
{
    cm_case_filter filter = {.tests = tests, .picker = picker, .measures = {.calendar = calendar}};
    for (size_t i = 0; i < tests->count; i++) {
        filter.measures.wanted |= cm_case_test_measures(&tests->items[i]);
        tests->items[i].removal.events = tests->items[i].removal.cases = 0;
    }
    return filter;
}

void cm_case_filter_free(cm_case_filter *filter)
{
    cm_picker_free(&filter->picker);
    cm_measures_free(&filter->measures);
    free(filter->refusals);
    free(filter->findings);
    free(filter->escapes);
}

static void count_refused(cm_case_filter *filter, const cm_block *block, uint32_t number)
{
    cm_removal *removal = &filter->tests->items[number - 1].removal;
    uint64_t events = 0, cases = 0;
    for (size_t c = 0; c < block->case_count; c++) {
        const uint64_t is_refused = filter->refusals[c] == number;
        events += is_refused * (block->firsts[c + 1] - block->firsts[c]);
        cases += is_refused;
    }
    removal->cases += cases;
    removal->events += events + (cases && !block->opens ? filter->open_events : 0);
    filter->removed_rows += events + (cases && !block->opens ? filter->open_rows : 0);
    for (size_t i = 0; block->paired && i < block->count; i++)
        filter->removed_rows += block->paired[i] && filter->refusals[block->cases[i]] == number;
}

/* Turns the findings into whether a case has failed any test of its set so far. */
static void invert(cm_case_filter *filter, const cm_case_test *test, size_t cases)
{
    if (test == filter->tests->items || test[-1].set != test->set)
        memset(filter->escapes, 0, cases * sizeof *filter->escapes);
    for (size_t c = 0; c < cases; c++)
        filter->findings[c] = filter->escapes[c] |= filter->findings[c] == 0;
}

static bool take(void *context, const cm_block *block, cm_error *err)
{
    cm_case_filter *filter = context;
    if (!CM_RESERVE(filter->refusals, filter->refusal_capacity, block->case_count, err) ||
        !CM_RESERVE(filter->findings, filter->finding_capacity, block->case_count, err) ||
        !CM_RESERVE(filter->escapes, filter->escape_capacity, block->case_count, err) ||
        !cm_measure(&filter->measures, block, err))
        return false;
    memset(filter->refusals, 0, block->case_count * sizeof *filter->refusals);
    for (uint32_t number = 1; number <= filter->tests->count; number++) {
        cm_case_test *test = &filter->tests->items[number - 1];
        if (!cm_case_test_judge(test, &filter->measures, filter->findings, err))
            return false;
        if (test->set->invert)
            invert(filter, test, block->case_count);
        if (!cm_case_test_refuses(test))
            continue;
        for (size_t c = 0; c < block->case_count; c++)
            filter->refusals[c] +=
                number * (uint32_t)((filter->refusals[c] == 0) & (filter->findings[c] == 0));
        if (block->closes)
            count_refused(filter, block, number);
    }
    if (!block->closes) {
        filter->open_events = (block->opens ? 0 : filter->open_events) + block->count;
        filter->open_rows = (block->opens ? 0 : filter->open_rows) + cm_block_rows(block, 0, block->count);
    }
    return cm_picker_pass_cases(&filter->picker, block, filter->refusals, err);
}

cm_block_sink cm_case_filter_sink(cm_case_filter *filter)
{
    return (cm_block_sink){take, filter};
}
