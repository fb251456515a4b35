/* What a case must pass to be kept: a test for each option, which judges a block at a time. */
#pragma once

#include "analyses/measure.h"
#include "log/census.h"
#include "log/numbering.h"
#include "options/options.h"
#include "time/parse.h"

typedef enum {
    CM_TEST_WHERE,
    CM_TEST_WITH,
    CM_TEST_WITHOUT,
    CM_TEST_STARTS_WITH,
    CM_TEST_ENDS_WITH,
    CM_TEST_FOLLOWS,
    CM_TEST_SINCE,
    CM_TEST_UNTIL,
    CM_TEST_MIN_DURATION,
    CM_TEST_MAX_DURATION,
} cm_case_test_kind;

typedef struct {
    cm_case_test_kind kind;
    cm_removal removal;   /* its name; the counts are the caller's */
    cm_words names;       /* of its activities; borrowed */
    uint32_t *activities; /* their ids, or CM_NO_ID */
    int64_t limit;        /* a time or a duration */

    int64_t open; /* what it has found in the case that comes in stretches */
} cm_case_test;

/* Zeroed is empty. */
typedef struct {
    cm_case_test *items;
    size_t count, capacity;
} cm_case_tests;

/* Borrows the options. Release the tests with cm_case_tests_free, also after a failure. */
bool cm_case_tests_init(cm_case_tests *tests, const cm_options *options, const cm_time_rules *rules,
                        cm_error *err);
void cm_case_tests_free(cm_case_tests *tests);

/* Once the log is read. Tells of activities that occur nowhere. */
bool cm_case_tests_meet_log(cm_case_tests *tests, const cm_numbering *activities, bool timed,
                            const cm_observer *observer, cm_error *err);

/* What a test needs to be measured of a block. */
unsigned cm_case_test_measures(const cm_case_test *test);

/* Must see every block. Leaves 0 in `passes` for each case that ends in it and fails. That has room for one
 * more. */
void cm_case_test_judge(cm_case_test *test, const cm_measures *measures, int64_t *passes);
