/* --network: how resources relate, beyond the handover of work. */
#pragma once

#include "analyses/matrix.h"
#include "analyses/totals.h"

/* In the order of the bits of the option. */
typedef enum { CM_TOGETHER, CM_SUBCONTRACTING, CM_SIMILAR, CM_NETWORK_KINDS } cm_network_kind;

typedef struct {
    uint32_t source, target; /* where the relation has no direction, the source is the lesser */
    uint64_t count;          /* cases, times, or activities in common */
    double value;            /* the count per case, or the correlation */
} cm_link;

/* On rank 0. Zeroed is empty. */
typedef struct {
    const cm_text *names; /* borrowed, in bytewise order */
    cm_spool links;       /* cm_link, by source, then target */
} cm_network;

/* The pairs of a case grow with the square of its resources. */
#define CM_MOST_RESOURCES_TOGETHER 5000

/* Folds ordered cases into the networks of working together and of subcontracting. Zeroed is empty. */
typedef struct {
    cm_workspace space;
    const cm_text *names;
    size_t name_count;
    unsigned wanted;
    cm_matrix pairs[CM_SIMILAR];
    uint64_t *cells;
    bool *is_present;
    uint32_t *present, previous[2]; /* the resources of the open case, and of its last two events */
    size_t present_count;
} cm_network_tally;

/* Not collective. `wanted` has a bit for each kind, `names` are those of the events' resources, and `events`
 * is about how many all ranks have. Free it even on failure. */
bool cm_network_tally_init(cm_network_tally *tally, cm_workspace space, unsigned wanted, const cm_text *names,
                           size_t name_count, uint64_t events, cm_error *err);
void cm_network_tally_free(cm_network_tally *tally);

/* Not collective. */
bool cm_network_tally_add(cm_network_tally *tally, const cm_case *stretch, cm_error *err);

/* Collective, once for each of those two kinds that is wanted. Free the network's spool even on failure. */
bool cm_network_tally_finish(cm_network_tally *tally, cm_network_kind kind, uint64_t cases,
                             cm_network *network, cm_error *err);

/* Every pair of resources has a similarity, so only so many are compared: those with the most events. */
#define CM_MOST_RESOURCES_COMPARED 2000

/* On rank 0: Pearson's correlation of two resources' events per activity. A resource that does every activity
 * equally often has none. Free the network's spool even on failure. */
bool cm_similar_activities(const cm_totals *totals, cm_workspace space, cm_network *network, cm_error *err);
