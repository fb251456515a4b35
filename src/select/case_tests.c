#include "select/case_tests.h"

#include <stdlib.h>

#include "base/notify.h"
#include "base/number.h"
#include "select/predicates.h"
#include "select/wording.h"

static const char *const option_of[] = {"--case-where",   "--with",        "--without", "--starts-with",
                                        "--ends-with",    "--follows",     "--since",   "--until",
                                        "--min-duration", "--max-duration"};

static cm_case_test *add_test(cm_case_tests *tests, cm_case_test_kind kind, cm_words values, cm_error *err)
{
    if (!CM_RESERVE(tests->items, tests->capacity, tests->count + 1, err))
        return NULL;
    cm_case_test *test = &tests->items[tests->count++];
    *test = (cm_case_test){.kind = kind};
    for (size_t i = 0; i < values.count; i++)
        cm_removal_name(&test->removal, i && kind == CM_TEST_FOLLOWS ? NULL : option_of[kind],
                        values.items[i]);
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

/* In the log's --time-format, or else in any usual spelling. */
static bool read_time(const cm_time_rules *rules, const char *option, const char *text, cm_time *time,
                      cm_error *err)
{
    cm_time_rules usual = {.zone = rules->zone, .day_order = rules->day_order};
    cm_time_verdict verdict = cm_time_parse(rules, cm_text_of(text), time);
    if (verdict != CM_TIME_OK)
        verdict = cm_time_parse(&usual, cm_text_of(text), time);
    if (verdict != CM_TIME_OK && verdict != CM_TIME_ONLY_DAY_FIRST && verdict != CM_TIME_ONLY_MONTH_FIRST)
        return cm_fail_usage(err, "%s takes a time such as 2024-01-20 or '2024-01-20 10:30', not %s%s",
                             option, cm_show(cm_text_of(text)).text,
                             verdict == CM_TIME_EITHER_ORDER ? ", in which day and month could be swapped"
                                                             : "");
    return cm_ok(err);
}

static void add_time_test(cm_case_tests *tests, cm_case_test_kind kind, char *text,
                          const cm_time_rules *rules, cm_error *err)
{
    cm_case_test *test = text ? add_test(tests, kind, (cm_words){&text, 1}, err) : NULL;
    if (test)
        read_time(rules, option_of[kind], text, &test->limit, err);
}

static void add_duration_test(cm_case_tests *tests, cm_case_test_kind kind, int64_t limit, cm_error *err)
{
    cm_figure shown = cm_show_duration((double)CM_MAX(limit, 0) / CM_SECOND);
    cm_case_test *test =
        limit == CM_UNSET ? NULL : add_test(tests, kind, (cm_words){&(char *){shown.text}, 1}, err);
    if (test)
        test->limit = limit;
}

bool cm_case_tests_init(cm_case_tests *tests, const cm_options *options, const cm_time_rules *rules,
                        cm_error *err)
{
    if (options->case_where.count)
        add_test(tests, CM_TEST_WHERE, options->case_where, err);
    add_activity_tests(tests, CM_TEST_WITH, options->with, 1, err);
    add_activity_tests(tests, CM_TEST_WITHOUT, options->without, 1, err);
    add_activity_tests(tests, CM_TEST_STARTS_WITH, options->starts_with, options->starts_with.count, err);
    add_activity_tests(tests, CM_TEST_ENDS_WITH, options->ends_with, options->ends_with.count, err);
    add_activity_tests(tests, CM_TEST_FOLLOWS, options->follows, 2, err);
    add_time_test(tests, CM_TEST_SINCE, options->since, rules, err);
    add_time_test(tests, CM_TEST_UNTIL, options->until, rules, err);
    if (cm_ok(err) && options->since && options->until &&
        tests->items[tests->count - 2].limit >= tests->items[tests->count - 1].limit)
        return cm_fail_usage(err, "--since is not before --until, so no case could be kept");
    add_duration_test(tests, CM_TEST_MIN_DURATION, options->min_duration, err);
    add_duration_test(tests, CM_TEST_MAX_DURATION, options->max_duration, err);
    return cm_ok(err);
}

void cm_case_tests_free(cm_case_tests *tests)
{
    for (size_t i = 0; i < tests->count; i++)
        free(tests->items[i].activities);
    free(tests->items);
    *tests = (cm_case_tests){0};
}

bool cm_case_tests_meet_log(cm_case_tests *tests, const cm_numbering *activities, bool timed,
                            const cm_observer *observer, cm_error *err)
{
    for (size_t t = 0; t < tests->count; t++) {
        cm_case_test *test = &tests->items[t];
        if (test->kind >= CM_TEST_SINCE && !timed)
            return cm_fail_usage(err, "%s needs times, but the log has none", option_of[test->kind]);
        for (size_t i = 0; i < test->names.count; i++) {
            cm_text name = cm_text_of(test->names.items[i]);
            test->activities[i] = cm_numbering_find(activities, name);
            if (test->activities[i] == CM_NO_ID)
                cm_notify(observer, "%s: the log has no activity %s%s", option_of[test->kind],
                          cm_show(name).text, cm_hint_at(name, activities).text);
        }
    }
    return true;
}

static bool names_activity(const cm_case_test *test, uint32_t activity)
{
    for (size_t i = 0; i < test->names.count; i++)
        if (test->activities[i] == activity)
            return true;
    return false;
}

unsigned cm_case_test_measures(const cm_case_test *test)
{
    return test->kind >= CM_TEST_SINCE ? CM_MEASURE_SPANS : 0;
}

/* An event that is not looked for marks the spare entry after the cases, so no step waits for the one before.
 */
#define MARK_CASES(block, found, is_looked_for)                                             \
    for (size_t i = 0, count = (block)->count, spare = (block)->case_count; i < count; i++) \
    (found)[(is_looked_for) ? (block)->cases[i] : spare] = 1

/* Counts how many of the two activities have come in their order. */
static void follow(const cm_case_test *test, const cm_block *block, int64_t *restrict found)
{
    const uint32_t awaited[] = {test->activities[0], test->activities[1], CM_NO_ID};
    for (size_t i = 0; i < block->count; i++)
        found[block->cases[i]] += block->activities[i] == awaited[found[block->cases[i]]];
}

static void look(const cm_case_test *test, const cm_block *block, int64_t *restrict found)
{
    const uint32_t *activities = block->activities,
                   activity = test->names.count ? test->activities[0] : CM_NO_ID;
    switch (test->kind) {
    case CM_TEST_WHERE:
        MARK_CASES(block, found, !(block->verdicts[i] & CM_FAILS_CASE_WHERE));
        break;
    case CM_TEST_WITH:
    case CM_TEST_WITHOUT:
        MARK_CASES(block, found, activities[i] == activity);
        break;
    case CM_TEST_FOLLOWS:
        follow(test, block, found);
        break;
    case CM_TEST_STARTS_WITH:
        for (size_t c = 0; block->opens && c < block->case_count; c++)
            found[c] = names_activity(test, activities[block->firsts[c]]);
        break;
    case CM_TEST_ENDS_WITH:
        for (size_t c = 0; c < block->case_count; c++)
            found[c] = names_activity(test, activities[block->firsts[c + 1] - 1]);
        break;
    default:
        break;
    }
}

static bool is_passed(const cm_case_test *test, int64_t found, const cm_case_span *spans, size_t index)
{
    switch (test->kind) {
    case CM_TEST_WITHOUT:
        return found == 0;
    case CM_TEST_FOLLOWS:
        return found == 2;
    case CM_TEST_SINCE:
        return spans[index].start >= test->limit;
    case CM_TEST_UNTIL:
        return spans[index].start < test->limit;
    case CM_TEST_MIN_DURATION:
        return spans[index].duration >= test->limit;
    case CM_TEST_MAX_DURATION:
        return spans[index].duration <= test->limit;
    default:
        return found > 0;
    }
}

void cm_case_test_judge(cm_case_test *test, const cm_measures *measures, int64_t *passes)
{
    const cm_block *block = measures->block;
    memset(passes, 0, block->case_count * sizeof *passes);
    passes[0] = block->opens ? 0 : test->open;
    look(test, block, passes);
    test->open = passes[0];
    for (size_t c = 0; c < block->case_count; c++)
        passes[c] = is_passed(test, passes[c], measures->spans, c);
}
