/* The orders of a case's rows, as keys. Both start with the XES trace, and end with the place in the input,
 * for which any `arrival` that ascends with it stands in where records have none. */
#pragma once

#include "load/cases/grouping.h"
#include "load/cases/rules.h"

#define CM_ORDER_WORDS 6

typedef struct {
    uint64_t words[CM_ORDER_WORDS];
} cm_order_key;

typedef cm_order_key cm_order(const cm_case_rules *rules, const char *record, uint64_t arrival);

/* The order of events: by start, --order and end. */
cm_order cm_by_time;

/* Brings duplicates together: by start, end, activity, resource and transition. */
cm_order cm_by_content;

static inline bool cm_are_duplicates(const cm_order_key *a, const cm_order_key *b)
{
    return memcmp(a->words, b->words, (CM_ORDER_WORDS - 1) * sizeof *a->words) == 0;
}

/* Puts the rows of each case in the order of events. */
void cm_order_cases(const cm_case_rules *rules, cm_grouping *grouping);

/* Keeps the first of each set of duplicates, and returns how many went. The cases must be in order, and stay
 * so. */
size_t cm_drop_duplicates(const cm_case_rules *rules, cm_grouping *grouping);
