/* What a writer must know of the whole log before its first row. */
#pragma once

#include "exchange/team.h"
#include "log/block.h"

/* Each member here is 0 until some event shows otherwise, so that the ranks merge them by taking
 * the largest. */
typedef struct {
    int64_t filled;
    int64_t varies; /* within a case */
    int64_t not_integer, not_number, not_boolean, not_date;
} cm_column_traits;

typedef struct {
    int64_t precision;  /* of times: 0 for seconds, 1 for milliseconds, 2 for microseconds */
    int64_t takes_time; /* an end differs from its start */
    int64_t ordered;    /* only --order explains the order of two events that start together */
} cm_log_traits;

/* Zeroed can be freed. */
typedef struct {
    const cm_schema *schema;
    bool types; /* whether to look for more of a column than if it is filled */

    cm_log_traits log;
    cm_column_traits *columns;
    int64_t *activities, *resources; /* by id: whether an event has it */

    cm_event last;
    cm_buffer first_cells; /* of the open case */
} cm_traits;

/* Set the first two members, and zero the rest. Not collective. */
bool cm_traits_init(cm_traits *traits, cm_error *err);
void cm_traits_free(cm_traits *traits);

bool cm_traits_add(cm_traits *traits, const cm_block *block, cm_error *err);

/* Collective. */
void cm_traits_merge(cm_traits *traits, const cm_team *team);

/* The microseconds of which every time is a multiple. */
static inline int64_t cm_traits_time_unit(const cm_traits *traits)
{
    return traits->log.precision == 0 ? CM_SECOND : traits->log.precision == 1 ? 1000 : 1;
}
