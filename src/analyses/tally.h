/* All that `mine` counts, as one fold over ordered cases. Counts are integers and merge in any order, so the
 * totals cannot depend on which rank saw which case. */
#pragma once

#include "analyses/nodes.h"
#include "analyses/steps.h"
#include "analyses/times.h"
#include "analyses/variants.h"

/* The same on every rank. The names are borrowed, also by the totals. */
typedef struct {
    cm_workspace space;
    cm_log_names names;
    uint64_t rows; /* of the whole log */
    bool timed, combine;
    uint64_t longest_case; /* in events, whose variant fits in memory */
} cm_tally_plan;

typedef struct {
    cm_tally_plan plan;
    cm_node_tally nodes;
    cm_step_tally steps;
    cm_time_tally times;
    cm_variant_tally variants;
    uint64_t events, cases, largest_case; /* of this rank */
    uint64_t own_events;                  /* UINT64_MAX while all that it counts are its own */
    double imbalance;                     /* once finished: the most events that a rank owns, over the mean */

    cm_batch batch;
    uint64_t case_length; /* of the case that is open */
} cm_tally;

/* Collective. Release it with cm_tally_free (not collective), which accepts NULL. */
cm_tally *cm_tally_new(cm_tally_plan plan, cm_error *err);
void cm_tally_free(cm_tally *tally);

cm_case_sink cm_tally_sink(cm_tally *tally);

/* Not collective: the cases from now on are counted for the partner (see exchange/partner.h). */
void cm_tally_own_cases_end(cm_tally *tally);

/* Collective, once. Every rank's totals get the numbers of events, cases and variants and the largest case;
 * rank 0's get the rest too, with the `variants` most frequent. Every rank frees its totals, also after a
 * failure. The tally keeps this rank's share of the variants, and the renumbering of the names. */
bool cm_tally_finish(cm_tally *tally, uint64_t variants, cm_totals *totals, cm_error *err);
