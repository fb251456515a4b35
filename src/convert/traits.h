/* What a writer must know of the whole log before its first row. */
#pragma once

#include "convert/values.h"
#include "log/block.h"

/* The other columns of a schema are there for filters, or for pairing. */
static inline bool cm_is_converted(const cm_schema *schema, uint32_t column)
{
    return column < schema->further_count || column == schema->suspensions;
}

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
    bool types, codes; /* whether to look for the types of columns, and for their values */

    cm_log_traits log;
    cm_column_traits *columns;
    cm_values *values;               /* by column */
    int64_t *activities, *resources; /* by id: whether an event has it */

    cm_event last; /* of the block before */
} cm_traits;

/* Set the first three members, and zero the rest. Not collective. */
bool cm_traits_init(cm_traits *traits, cm_error *err);
void cm_traits_free(cm_traits *traits);

void cm_traits_add_events(cm_traits *traits, const cm_block *block);

/* An event's packed cells, or else how they differ from those of the event before it in its case. */
bool cm_traits_add_cells(cm_traits *traits, cm_text cells, bool are_changes, cm_error *err);

/* Collective. */
bool cm_traits_merge(cm_traits *traits, const cm_team *team, cm_error *err);

/* The microseconds of which every time is a multiple. */
static inline int64_t cm_traits_time_unit(const cm_traits *traits)
{
    return traits->log.precision == 0 ? CM_SECOND : traits->log.precision == 1 ? 1000 : 1;
}
