/* Counts events and cases by their activity, or by their resource. */
#pragma once

#include "analyses/analysis.h"

/* Zeroed is empty. */
typedef struct {
    const cm_numbering *names;
    struct cm_node_counts *counts;
    struct cm_node_sums *sums;
    cm_sum *work;
} cm_node_tally;

/* Not collective. Release it with cm_node_tally_free, also after a failure. */
bool cm_node_tally_init(cm_node_tally *tally, const cm_numbering *names, cm_error *err);
void cm_node_tally_free(void *state);

/* Not collective. `ids` are by event, and the measures have the work. */
void cm_node_tally_add(cm_node_tally *tally, const uint32_t *ids, const cm_measures *measures);

/* Collective: lists the named nodes that occur, and gives each old id its new one or CM_NO_ID. The caller
 * frees both, also after a failure. */
bool cm_node_tally_finish(cm_node_tally *tally, const cm_team *team, cm_nodes *nodes, uint32_t **new_ids,
                          cm_error *err);

/* Collective: adds a table with a row for each node, whose fields are a prefix of its id and its totals in
 * the order events, cases, starts, ends, work, repeat_cases. */
bool cm_add_node_table(cm_answer *answer, const cm_table_form *form, cm_error *err);
