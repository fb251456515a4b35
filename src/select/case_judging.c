/* How each kind of test judges the cases of a block. */
#include "select/case_tests.h"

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
 * The product picks that entry without the branch that a compiler would make of `?:`. */
#define MARK_CASES(block, found, is_looked_for)                                             \
    for (size_t i = 0, count = (block)->count, spare = (block)->case_count; i < count; i++) \
    (found)[spare - (spare - (block)->cases[i]) * (is_looked_for)] = 1

/* Counts how many of the two activities have come in their order. */
static void follow(const cm_case_test *test, const cm_block *block, int64_t *restrict found)
{
    const uint32_t awaited[] = {test->activities[0], test->activities[1], CM_NO_ID};
    for (size_t i = 0; i < block->count; i++)
        found[block->cases[i]] += block->activities[i] == awaited[found[block->cases[i]]];
}

static void follow_directly(const cm_case_test *test, const cm_block *block, int64_t *restrict found)
{
    const uint32_t *activities = block->activities, *before = activities - 1, *cases = block->cases,
                   source = test->activities[0], target = test->activities[1];
    found[0] |= !block->opens && before[0] == source && activities[0] == target;
    for (size_t i = 1, count = block->count; i < count; i++)
        found[cases[i]] |= (before[i] == source) & (activities[i] == target) & (cases[i] == cases[i - 1]);
}

static void find_late(cm_milestone *milestone, const cm_block *block, int64_t *restrict found)
{
    for (size_t c = 0; milestone->deadline != INT64_MAX && c < block->case_count; c++)
        found[c] |= cm_milestone_watch(milestone, block, c) > milestone->deadline;
}

static void find_match(cm_case_test *test, const cm_block *block, int64_t *restrict found, cm_error *err)
{
    const uint64_t *verdicts = block->verdicts;
    if (cm_predicates_count(&test->conditions)) {
        if (!cm_buffer_reserve(&test->verdicts, block->count * sizeof *verdicts, err) ||
            !cm_predicates_test(&test->conditions, block, (uint64_t *)test->verdicts.bytes, err))
            return;
        verdicts = (const uint64_t *)test->verdicts.bytes;
    }
    MARK_CASES(block, found, !(verdicts[i] & CM_FAILS_CASE_WHERE));
}

static void look(cm_case_test *test, const cm_measures *measures, int64_t *restrict found, cm_error *err)
{
    const cm_block *block = measures->block;
    const uint32_t *activities = block->activities,
                   activity = test->names.count ? test->activities[0] : CM_NO_ID;
    switch (test->kind) {
    case CM_TEST_WHERE:
        find_match(test, block, found, err);
        break;
    case CM_TEST_VALUE:
        cm_predicates_test_values(&test->conditions, block, (uint64_t *)found, err);
        break;
    case CM_TEST_WITH:
    case CM_TEST_WITHOUT:
        MARK_CASES(block, found, activities[i] == activity);
        break;
    case CM_TEST_FOLLOWS:
        follow(test, block, found);
        break;
    case CM_TEST_DIRECTLY_FOLLOWS:
        follow_directly(test, block, found);
        break;
    case CM_TEST_SAME_RESOURCE:
        cm_same_resource_find(&test->same_resource, measures, err);
        for (size_t i = 0; i < test->same_resource.count; i++)
            found[block->cases[test->same_resource.events[i]]] = 1;
        break;
    case CM_TEST_VARIANT:
        for (size_t c = 0; c < block->case_count; c++)
            found[c] = cm_variant_match_watch(&test->variants, block, c);
        break;
    case CM_TEST_LATE:
        for (size_t i = 0; i < test->milestone_count; i++)
            find_late(&test->milestones[i], block, found);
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
    case CM_TEST_VALUE:
        return !((uint64_t)found & CM_FAILS_VALUES);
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

bool cm_case_test_judge(cm_case_test *test, const cm_measures *measures, int64_t *passes, cm_error *err)
{
    const cm_block *block = measures->block;
    memset(passes, 0, block->case_count * sizeof *passes);
    passes[0] = block->opens ? 0 : test->open;
    look(test, measures, passes, err);
    test->open = passes[0];
    for (size_t c = 0; c < block->case_count; c++)
        passes[c] = is_passed(test, passes[c], measures->spans, c);
    return cm_ok(err);
}
