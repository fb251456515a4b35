/* What a case must pass to be kept: a test for each option, which judges a block at a time. */
#pragma once

#include "analyses/traits/milestone.h"
#include "analyses/traits/same_resource.h"
#include "log/census.h"
#include "select/variant_match.h"
#include "time/parse.h"

typedef enum {
    CM_TEST_WHERE,
    CM_TEST_WITH,
    CM_TEST_WITHOUT,
    CM_TEST_STARTS_WITH,
    CM_TEST_ENDS_WITH,
    CM_TEST_FOLLOWS,
    CM_TEST_DIRECTLY_FOLLOWS,
    CM_TEST_SAME_RESOURCE,
    CM_TEST_VARIANT,
    CM_TEST_LATE,
    CM_TEST_SINCE,
    CM_TEST_UNTIL,
    CM_TEST_MIN_DURATION,
    CM_TEST_MAX_DURATION,
} cm_case_test_kind;

typedef struct {
    cm_case_test_kind kind;
    cm_removal removal; /* its name; the counts are the caller's */

    /* Each kind uses one or two of these. */
    cm_words names;       /* of its activities; borrowed */
    uint32_t *activities; /* their ids, or CM_NO_ID */
    int64_t limit;        /* a time or a duration */
    cm_same_resource same_resource;
    cm_variant_match variants;
    cm_milestone *milestones;
    size_t milestone_count;

    int64_t open; /* what it has found in the case that comes in stretches */
} cm_case_test;

/* Zeroed is empty. */
typedef struct {
    const cm_options *options;
    cm_case_test *items;
    size_t count, capacity;
    cm_removal
        inverse; /* with --invert, which keeps the cases that fail a test: the one removal of them all */
} cm_case_tests;

/* Borrows the options. Release the tests with cm_case_tests_free, also after a failure. */
bool cm_case_tests_init(cm_case_tests *tests, const cm_options *options, const cm_time_rules *rules,
                        cm_error *err);
void cm_case_tests_free(cm_case_tests *tests);

/* Once the log is read. Tells of activities that occur nowhere, or fails for them. */
bool cm_case_tests_meet_log(cm_case_tests *tests, const cm_schema *schema, const cm_calendar *calendar,
                            const cm_observer *observer, cm_error *err);

/* What takes cases away: each test, or else their inverse. */
static inline size_t cm_case_tests_removal_count(const cm_case_tests *tests)
{
    return tests->count && tests->options->invert ? 1 : tests->count;
}

static inline cm_removal *cm_case_tests_removal(cm_case_tests *tests, size_t index)
{
    return tests->options->invert ? &tests->inverse : &tests->items[index].removal;
}

/* What a test needs to be measured of a block. */
unsigned cm_case_test_measures(const cm_case_test *test);

/* Must see every block. Leaves 0 in `passes` for each case that ends in it and fails. That has room for one
 * more. */
bool cm_case_test_judge(cm_case_test *test, const cm_measures *measures, int64_t *passes, cm_error *err);
