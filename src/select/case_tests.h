/* What a case must pass to be kept: a test for each option, which judges a block at a time. */
#pragma once

#include "analyses/traits/milestone.h"
#include "analyses/traits/same_resource.h"
#include "log/census.h"
#include "select/predicates.h"
#include "select/variant_match.h"
#include "time/parse.h"

typedef enum {
    CM_TEST_WHERE,
    CM_TEST_VALUE,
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
    const cm_options *set; /* of filters, to which it belongs */

    /* The counts are the caller's. An inverted set refuses as one, so only its last test has a name here. */
    cm_removal removal;

    /* Each kind uses one or two of these. */
    cm_words names;           /* of its activities; borrowed */
    uint32_t *activities;     /* their ids, or CM_NO_ID */
    int64_t limit;            /* a time or a duration */
    cm_predicates conditions; /* the first set's --case-where has the block's verdicts instead */
    cm_buffer verdicts, hits;
    cm_same_resource same_resource;
    cm_variant_match variants;
    cm_milestone *milestones;
    size_t milestone_count;

    int64_t open; /* what it has found in the case that comes in stretches */
} cm_case_test;

/* Zeroed is empty. */
typedef struct {
    const cm_options *options, *last_set;
    uint32_t set_count;
    cm_case_test *items;
    size_t count, capacity;
} cm_case_tests;

/* Borrows the options. Release the tests with cm_case_tests_free, also after a failure. */
bool cm_case_tests_init(cm_case_tests *tests, const cm_options *options, const cm_time_rules *rules,
                        cm_error *err);
void cm_case_tests_free(cm_case_tests *tests);

/* Reads the conditions on columns, anew if it has before. */
bool cm_case_tests_parse(cm_case_tests *tests, cm_known_columns known, cm_error *err);

/* Adds the columns that blocks must have for them. */
bool cm_case_tests_project(const cm_case_tests *tests, cm_projection *projection, cm_error *err);

/* Once the log is read. Tells of activities that occur nowhere, or fails for them. */
bool cm_case_tests_meet_log(cm_case_tests *tests, const cm_schema *schema, const cm_calendar *calendar,
                            const cm_observer *observer, cm_error *err);

static inline bool cm_case_test_refuses(const cm_case_test *test)
{
    return test->removal.what[0] != '\0';
}

/* What a test needs to be measured of a block. */
unsigned cm_case_test_measures(const cm_case_test *test);

/* Must see every block. Leaves 0 in `passes` for each case that ends in it and fails. That has room for one
 * more. */
bool cm_case_test_judge(cm_case_test *test, const cm_measures *measures, int64_t *passes, cm_error *err);
