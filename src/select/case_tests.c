#include "select/case_tests.h"

#include <stdlib.h>

#include "analyses/headline.h"
#include "base/notify.h"
#include "log/hint.h"
#include "options/filter_sets.h"
#include "select/time_span.h"
#include "select/wording.h"

static const char *const option_of[] = {
    "--case-where", "--case-value",       "--with",          "--without", "--starts-with", "--ends-with",
    "--follows",    "--directly-follows", "--same-resource", "--variant", "--late",        "--since",
    "--until",      "--min-duration",     "--max-duration"};

static void name_removal(cm_removal *removal, cm_case_test_kind kind, cm_words values)
{
    const bool is_pair = kind >= CM_TEST_FOLLOWS && kind <= CM_TEST_SAME_RESOURCE;
    for (size_t i = 0; i < CM_MAX(values.count, 1); i++)
        cm_removal_name(removal, i && is_pair ? NULL : option_of[kind],
                        values.count ? values.items[i] : NULL);
}

/* To the set that is being read. */
static cm_case_test *add_test(cm_case_tests *tests, cm_case_test_kind kind, cm_words values, cm_error *err)
{
    if (!CM_RESERVE(tests->items, tests->capacity, tests->count + 1, err))
        return NULL;
    cm_case_test *test = &tests->items[tests->count++];
    *test = (cm_case_test){.kind = kind, .set = tests->last_set, .removal.set = tests->set_count};
    if (test->set->invert && test > tests->items && test[-1].set == test->set) {
        test->removal = test[-1].removal;
        test[-1].removal = (cm_removal){0};
    } else if (test->set->invert) {
        cm_removal_name(&test->removal, "--invert", NULL);
    }
    name_removal(&test->removal, kind, values);
    return test;
}

/* A test for every `each` of the names. */
static void add_activity_tests(cm_case_tests *tests, cm_case_test_kind kind, cm_words names, size_t each,
                               cm_error *err)
{
    for (size_t first = 0; first < names.count && cm_ok(err); first += each) {
        cm_words own = {names.items + first, each};
        cm_case_test *test = add_test(tests, kind, own, err);
        if (test) {
            test->names = own;
            test->activities = cm_allocate(each, sizeof *test->activities, err);
        }
    }
}

static void add_variant_test(cm_case_tests *tests, cm_words written, cm_error *err)
{
    cm_case_test *test = written.count ? add_test(tests, CM_TEST_VARIANT, written, err) : NULL;
    if (test)
        cm_variant_match_init(&test->variants, &written, err);
}

static void add_limit_test(cm_case_tests *tests, cm_case_test_kind kind, char *written, int64_t limit,
                           cm_error *err)
{
    cm_case_test *test = add_test(tests, kind, (cm_words){&written, 1}, err);
    if (test)
        test->limit = limit;
}

static void add_time_tests(cm_case_tests *tests, const cm_time_rules *rules, cm_error *err)
{
    const cm_options *options = tests->last_set;
    cm_time_span span;
    if (!cm_time_span_read(&span, &option_of[CM_TEST_SINCE], options->since, options->until, rules, err))
        return;
    if (options->since)
        add_limit_test(tests, CM_TEST_SINCE, options->since, span.since, err);
    if (options->until)
        add_limit_test(tests, CM_TEST_UNTIL, options->until, span.until, err);
}

static void add_duration_test(cm_case_tests *tests, cm_case_test_kind kind, int64_t limit, cm_error *err)
{
    if (limit == CM_UNSET)
        return;
    cm_figure shown = cm_show_span(tests->options, (cm_sum)limit);
    add_limit_test(tests, kind, shown.text, limit, err);
}

static void add_set(cm_case_tests *tests, const cm_options *options, const cm_time_rules *rules,
                    cm_error *err)
{
    tests->last_set = options;
    tests->set_count++;
    if (options->case_where.count)
        add_test(tests, CM_TEST_WHERE, options->case_where, err);
    if (options->case_value.count)
        add_test(tests, CM_TEST_VALUE, options->case_value, err);
    add_activity_tests(tests, CM_TEST_WITH, options->with, 1, err);
    add_activity_tests(tests, CM_TEST_WITHOUT, options->without, 1, err);
    add_activity_tests(tests, CM_TEST_STARTS_WITH, options->starts_with, options->starts_with.count, err);
    add_activity_tests(tests, CM_TEST_ENDS_WITH, options->ends_with, options->ends_with.count, err);
    add_activity_tests(tests, CM_TEST_FOLLOWS, options->follows, 2, err);
    add_activity_tests(tests, CM_TEST_DIRECTLY_FOLLOWS, options->directly_follows, 2, err);
    add_activity_tests(tests, CM_TEST_SAME_RESOURCE, options->same_resource, 2, err);
    add_variant_test(tests, options->variant, err);
    if (options->late)
        add_test(tests, CM_TEST_LATE, (cm_words){0}, err);
    add_time_tests(tests, rules, err);
    add_duration_test(tests, CM_TEST_MIN_DURATION, options->min_duration, err);
    add_duration_test(tests, CM_TEST_MAX_DURATION, options->max_duration, err);
}

bool cm_case_tests_init(cm_case_tests *tests, const cm_options *options, const cm_time_rules *rules,
                        cm_error *err)
{
    *tests = (cm_case_tests){.options = options};
    CM_FOR_EACH_FILTER_SET (set, options)
        add_set(tests, set, rules, err);
    return cm_ok(err);
}

bool cm_case_tests_parse(cm_case_tests *tests, cm_known_columns known, cm_error *err)
{
    for (size_t i = 0; i < tests->count && cm_ok(err); i++) {
        cm_case_test *test = &tests->items[i];
        cm_predicates_free(&test->conditions);
        if (test->kind == CM_TEST_VALUE)
            cm_predicates_init_values(&test->conditions, &test->set->case_value, known, err);
        else if (test->kind == CM_TEST_WHERE && test->set != tests->options)
            cm_predicates_init(&test->conditions, test->set, known, err);
    }
    return cm_ok(err);
}

bool cm_case_tests_project(const cm_case_tests *tests, cm_projection *projection, cm_error *err)
{
    for (size_t i = 0; i < tests->count; i++)
        cm_predicates_project(&tests->items[i].conditions, projection, err);
    return cm_ok(err);
}

void cm_case_tests_free(cm_case_tests *tests)
{
    for (size_t i = 0; i < tests->count; i++) {
        cm_case_test *test = &tests->items[i];
        free(test->activities);
        cm_predicates_free(&test->conditions);
        cm_buffer_free(&test->verdicts);
        cm_buffer_free(&test->hits);
        cm_same_resource_free(&test->same_resource);
        cm_variant_match_free(&test->variants);
        free(test->milestones);
    }
    free(tests->items);
    *tests = (cm_case_tests){0};
}

/* Scripts rely on it that the first filters take an activity which this month's log happens to lack. */
static void find_activities(cm_case_test *test, const cm_numbering *activities, const cm_observer *observer,
                            cm_error *err)
{
    for (size_t i = 0; i < test->names.count; i++) {
        cm_error lack = {0};
        const bool is_lenient = test->kind <= CM_TEST_FOLLOWS;
        if (!cm_find_activity(activities, option_of[test->kind], cm_text_of(test->names.items[i]),
                              &test->activities[i], is_lenient ? &lack : err) &&
            is_lenient)
            cm_notify(observer, "%s", lack.message);
    }
}

static void find_milestones(cm_case_test *test, const cm_options *options, const cm_schema *schema,
                            const cm_calendar *calendar, cm_error *err)
{
    test->milestones = cm_allocate(options->milestone_count, sizeof *test->milestones, err);
    for (size_t i = 0; i < options->milestone_count && cm_ok(err); i++)
        if (options->milestones[i].set == test->set)
            cm_milestone_init(&test->milestones[test->milestone_count++], &options->milestones[i], schema,
                              calendar, err);
}

bool cm_case_tests_meet_log(cm_case_tests *tests, const cm_schema *schema, const cm_calendar *calendar,
                            const cm_observer *observer, cm_error *err)
{
    for (size_t t = 0; t < tests->count && cm_ok(err); t++) {
        cm_case_test *test = &tests->items[t];
        find_activities(test, &schema->activities, observer, err);
        cm_predicates_bind(&test->conditions, schema, err);
        if (test->kind == CM_TEST_SAME_RESOURCE)
            cm_same_resource_init(&test->same_resource, test->names.items, schema, err);
        else if (test->kind == CM_TEST_VARIANT)
            cm_variant_match_meet_log(&test->variants, &schema->activities, err);
        else if (test->kind == CM_TEST_LATE)
            find_milestones(test, tests->options, schema, calendar, err);
    }
    return cm_ok(err);
}
