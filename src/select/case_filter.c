#include "select/case_filter.h"

#include "base/memory.h"

#include <stdlib.h>

cm_case_filter cm_case_filter_new(cm_case_tests *tests, const cm_calendar *calendar, cm_picker picker)
{
    cm_case_filter filter = {.tests = tests, .picker = picker, .measures = {.calendar = calendar}};
    for (size_t i = 0; i < tests->count; i++)
        filter.measures.wanted |= cm_case_test_measures(&tests->items[i]);
    for (size_t i = 0; i < cm_case_tests_removal_count(tests); i++)
        cm_case_tests_removal(tests, i)->events = cm_case_tests_removal(tests, i)->cases = 0;
    return filter;
}

void cm_case_filter_free(cm_case_filter *filter)
{
    cm_picker_free(&filter->picker);
    cm_measures_free(&filter->measures);
    free(filter->refusals);
    free(filter->findings);
}

static void count_refused(cm_case_filter *filter, const cm_block *block, uint32_t number)
{
    cm_removal *removal = cm_case_tests_removal(filter->tests, number - 1);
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

static bool take(void *context, const cm_block *block, cm_error *err)
{
    cm_case_filter *filter = context;
    if (!CM_RESERVE(filter->refusals, filter->refusal_capacity, block->case_count, err) ||
        !CM_RESERVE(filter->findings, filter->finding_capacity, block->case_count + 1, err) ||
        !cm_measure(&filter->measures, block, err))
        return false;
    memset(filter->refusals, 0, block->case_count * sizeof *filter->refusals);
    for (uint32_t number = 1; number <= filter->tests->count; number++) {
        if (!cm_case_test_judge(&filter->tests->items[number - 1], &filter->measures, filter->findings, err))
            return false;
        for (size_t c = 0; c < block->case_count; c++)
            filter->refusals[c] +=
                number * (uint32_t)((filter->refusals[c] == 0) & (filter->findings[c] == 0));
    }
    for (size_t c = 0; filter->tests->options->invert && c < block->case_count; c++)
        filter->refusals[c] = !filter->refusals[c];
    for (uint32_t number = 1; block->closes && number <= cm_case_tests_removal_count(filter->tests); number++)
        count_refused(filter, block, number);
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
