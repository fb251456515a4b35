/* Records and rules for the tests of loading. */
#pragma once

#include "load/cases/rules.h"
#include "log/event.h"
#include "spill/buckets.h"

#define TEST_NAMES 5

/* For so many activities and resources, and no further column. The id of a transition is its kind. */
cm_case_rules test_rules(cm_lifecycle lifecycle, bool dedupe);

/* A record that is `combined` leaves out its id, which must be padded. */
void add_test_record(cm_buckets *buckets, uint32_t bucket, cm_text id, bool combined, cm_event event,
                     cm_transition_kind kind);
