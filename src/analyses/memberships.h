/* Which cases are in which group and period, so that `check` can sum up its verdicts by them.
 *
 * The answer's spool has a pair for each case and each --by or --period. Its key begins with the index of the
 * --by or with CM_PERIOD_KEY, and the keys sort as the rows of the two tables do. */
#pragma once

#include <stdint.h>

#define CM_PERIOD_KEY UINT8_MAX

/* The pair's value. */
typedef struct {
    uint64_t variant, events; /* the first is a rank, from 1 */
} cm_member;
