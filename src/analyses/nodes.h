/* Counts activities and resources, who does what, and who hands work to whom. */
#pragma once

#include "analyses/batch.h"
#include "analyses/matrix.h"
#include "analyses/totals.h"

/* The names that a log's events are numbered by, in bytewise order. A view. Not all of them need occur. */
typedef struct {
    const cm_text *activities, *resources; /* the first resource is the empty one */
    size_t activity_count, resource_count;
} cm_log_names;

typedef struct {
    uint64_t last_case, cases, starts, ends;
} cm_node_counts;

/* Zeroed is empty. */
typedef struct {
    cm_log_names names;
    cm_workspace space;
    cm_node_counts *activities, *resources;
    cm_matrix work, handovers; /* resources by activities, and by resources */

    /* After cm_node_tally_finish, on every rank: the ids in the totals, which leave out names that never
     * occur. */
    uint32_t *activity_ids, *resource_ids;
} cm_node_tally;

/* Not collective. `events` is about how many all ranks have. Release it with cm_node_tally_free, also after a
 * failure. */
bool cm_node_tally_init(cm_node_tally *tally, cm_workspace space, cm_log_names names, uint64_t events,
                        cm_error *err);
bool cm_node_tally_add(cm_node_tally *tally, const cm_batch *batch, cm_error *err);

/* Collective. Fills in, on rank 0, the activities, the resources and their two tables. */
bool cm_node_tally_finish(cm_node_tally *tally, cm_totals *totals, cm_error *err);
void cm_node_tally_free(cm_node_tally *tally);
