#include "select/case_filter.h"

#include "select/row_filter.h"

cm_case_filter cm_case_filter_new(cm_case_tests *tests, cm_case_sink sink, cm_scratch *scratch, size_t memory)
{
    for (size_t i = 0; i < tests->count; i++)
        tests->items[i].removal.events = tests->items[i].removal.cases = 0;
    return (cm_case_filter){.tests = tests, .sink = sink, .held = {.spool = cm_spool_new(scratch, memory)}};
}

void cm_case_filter_free(cm_case_filter *filter)
{
    cm_buffer_free(&filter->events);
    cm_buffer_free(&filter->details);
    cm_held_case_free(&filter->held);
}

uint64_t cm_case_rows(const cm_case *stretch)
{
    uint64_t rows = 0;
    for (size_t i = 0; stretch->details && i < stretch->count; i++)
        rows += stretch->details[i].rows;
    return stretch->details ? rows : stretch->count;
}

static bool has_unwanted_events(const cm_case *stretch)
{
    uint64_t marks = 0;
    for (size_t i = 0; stretch->details && i < stretch->count; i++)
        marks |= stretch->details[i].marks;
    return marks & CM_FAILS_WHERE;
}

static bool drop_unwanted_events(cm_case_filter *filter, cm_case *stretch, cm_error *err)
{
    if (!cm_buffer_reserve(&filter->events, stretch->count * sizeof(cm_event), err) ||
        !cm_buffer_reserve(&filter->details, stretch->count * sizeof(cm_detail), err))
        return false;
    cm_event *events = (void *)filter->events.bytes;
    cm_detail *details = (void *)filter->details.bytes;
    size_t kept = 0;
    for (size_t i = 0; i < stretch->count; i++) {
        const cm_detail *detail = &stretch->details[i];
        if (detail->marks & CM_FAILS_WHERE) {
            filter->unwanted[cm_failed_clause(detail->marks)]++;
            filter->removed_rows += detail->rows;
        } else {
            events[kept] = stretch->events[i];
            details[kept++] = *detail;
        }
    }
    *stretch = (cm_case){stretch->id, events, details, kept, stretch->opens, stretch->closes};
    return true;
}

static bool keeps_case(cm_case_filter *filter)
{
    cm_case_test *failed = filter->case_events ? cm_case_tests_judge(filter->tests) : NULL;
    if (failed) {
        failed->removal.events += filter->case_events;
        failed->removal.cases++;
        filter->removed_rows += filter->case_rows;
    }
    return filter->case_events && !failed;
}

static bool take(void *context, const cm_case *given, cm_error *err)
{
    cm_case_filter *filter = context;
    cm_case stretch = *given;
    if (given->opens)
        filter->case_events = filter->case_rows = 0;
    if (has_unwanted_events(given) && !drop_unwanted_events(filter, &stretch, err))
        return false;
    stretch.opens = filter->case_events == 0;
    filter->case_events += stretch.count;
    filter->case_rows += cm_case_rows(&stretch);
    if (stretch.count)
        cm_case_tests_watch(filter->tests, &stretch);
    if (given->opens && given->closes)
        return !keeps_case(filter) || filter->sink.take(filter->sink.context, &stretch, err);

    if (stretch.count && !cm_held_case_add(&filter->held, &stretch, err))
        return false;
    if (given->closes) {
        if (keeps_case(filter))
            cm_held_case_deliver(&filter->held, given->id, filter->sink, err);
        cm_held_case_clear(&filter->held);
    }
    return cm_ok(err);
}

cm_case_sink cm_case_filter_sink(cm_case_filter *filter)
{
    return (cm_case_sink){take, filter};
}
