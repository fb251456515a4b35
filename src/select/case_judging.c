/* How each kind of test judges the cases of a block. */
#include "select/case_tests.h"

#include "base/cpu.h"
#include "base/padded.h"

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

/* Marks the cases that have a hit, of which there is a byte for each event. Most cases take one step. */
static void mark_cases(const cm_block *block, const char *hits, int64_t *restrict found)
{
    const uint32_t *firsts = block->firsts;
    for (size_t c = 0, count = block->case_count; c < count; c++) {
        cm_text left = {hits + firsts[c], firsts[c + 1] - firsts[c]};
        uint64_t any = 0;
        for (; CM_UNLIKELY(left.length > 16); left = cm_text_after(left, 16))
            any |= cm_load64(left.bytes) | cm_load64(left.bytes + 8);
        found[c] |= (any | cm_short_word(left, 0) | cm_short_word(left, 1)) != 0;
    }
}

CM_CLONED static void hit_activity(const uint32_t *activities, size_t count, uint32_t activity,
                                   char *restrict hits)
{
    for (size_t i = 0; i < count; i++)
        hits[i] = (char)(activities[i] == activity);
}

CM_CLONED static void hit_step(const cm_case_test *test, const cm_block *block, char *restrict hits)
{
    const uint32_t *activities = block->activities, *before = activities - 1, *cases = block->cases,
                   source = test->activities[0], target = test->activities[1];
    hits[0] = (char)(!block->opens && before[0] == source && activities[0] == target);
    for (size_t i = 1, count = block->count; i < count; i++)
        hits[i] = (char)((before[i] == source) & (activities[i] == target) & (cases[i] == cases[i - 1]));
}

/* Counts how many of the two activities have come in their order. */
static void follow(const cm_case_test *test, const cm_block *block, int64_t *restrict found)
{
    const uint32_t awaited[] = {test->activities[0], test->activities[1], CM_NO_ID};
    for (size_t i = 0; i < block->count; i++)
        found[block->cases[i]] += block->activities[i] == awaited[found[block->cases[i]]];
}

static void find_late(cm_milestone *milestone, const cm_block *block, int64_t *restrict found)
{
    for (size_t c = 0; milestone->deadline != INT64_MAX && c < block->case_count; c++)
        found[c] |= cm_milestone_watch(milestone, block, c) > milestone->deadline;
}

static void hit_match(cm_case_test *test, const cm_block *block, char *restrict hits, cm_error *err)
{
    const uint64_t *verdicts = block->verdicts;
    if (cm_predicates_count(&test->conditions)) {
        if (!cm_buffer_reserve(&test->verdicts, block->count * sizeof *verdicts, err) ||
            !cm_predicates_test(&test->conditions, block, (uint64_t *)test->verdicts.bytes, err))
            return;
        verdicts = (const uint64_t *)test->verdicts.bytes;
    }
    for (size_t i = 0, count = block->count; i < count; i++)
        hits[i] = (char)!(verdicts[i] & CM_FAILS_CASE_WHERE);
}

/* For the tests that a case passes or fails by having one event of some kind. */
static void find_event(cm_case_test *test, const cm_block *block, int64_t *restrict found, cm_error *err)
{
    if (!cm_buffer_reserve(&test->hits, block->count, err))
        return;
    if (test->kind == CM_TEST_WHERE)
        hit_match(test, block, test->hits.bytes, err);
    else if (test->kind == CM_TEST_DIRECTLY_FOLLOWS)
        hit_step(test, block, test->hits.bytes);
    else
        hit_activity(block->activities, block->count, test->activities[0], test->hits.bytes);
    if (cm_ok(err))
        mark_cases(block, test->hits.bytes, found);
}

static void look(cm_case_test *test, const cm_measures *measures, int64_t *restrict found, cm_error *err)
{
    const cm_block *block = measures->block;
    const uint32_t *activities = block->activities;
    switch (test->kind) {
    case CM_TEST_WHERE:
    case CM_TEST_WITH:
    case CM_TEST_WITHOUT:
    case CM_TEST_DIRECTLY_FOLLOWS:
        find_event(test, block, found, err);
        break;
    case CM_TEST_VALUE:
        cm_predicates_test_values(&test->conditions, block, (uint64_t *)found, err);
        break;

    case CM_TEST_FOLLOWS:
        follow(test, block, found);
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
