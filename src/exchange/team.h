/* The ranks that run a job, and the small collectives between them.
 *
 * A collective that takes an error may be entered with one already set. It then does nothing but make sure
 * that every rank returns false with the same error: that of the lowest rank which has one. */
#pragma once

#include <mpi.h>

#include "base/buffer.h"
#include "exchange/metrics.h"

typedef struct {
    MPI_Comm communicator;
    size_t rank, size;
    size_t nodes, node_size; /* the second counts the ranks on this rank's node */
    uint64_t shuffle_bytes;  /* sent by this rank to others */
    struct cm_bell *bell;    /* while it does work that may be called off; see exchange/bell.h */

    cm_phase phase;
    double began, phase_began, seconds[CM_PHASE_COUNT];
} cm_team;

/* Both collective. The team has its own duplicate of the communicator. */
void cm_team_open(cm_team *team, MPI_Comm communicator);
void cm_team_close(cm_team *team);

/* Not collective: the same ranks with their measurements at zero, for one job within another. It needs no
 * closing. */
cm_team cm_team_anew(const cm_team *team);

/* Not collective: charges this rank's time from now on to `phase`, and returns the phase before. */
cm_phase cm_team_enter(cm_team *team, cm_phase phase);

/* Not collective: seconds since the team was opened. */
double cm_team_seconds(const cm_team *team);

/* Not collective: this rank's part [*begin, *end) of `count` items that are dealt out in order. */
void cm_team_share(const cm_team *team, uint64_t count, uint64_t *begin, uint64_t *end);

/* All of the following are collective. */

/* True if no rank has an error. */
bool cm_team_agree(const cm_team *team, cm_error *err);

/* The same, and in the same message replaces up to seven values by their largest over the ranks. */
bool cm_team_agree_on_most(const cm_team *team, int64_t *values, size_t count, cm_error *err);

/* Replace each value by its sum, or its largest, over the ranks. */
void cm_team_sum(const cm_team *team, uint64_t *values, size_t count);
void cm_team_most(const cm_team *team, int64_t *values, size_t count);

/* Sets in each word the bits that any rank has set. */
void cm_team_unite(const cm_team *team, uint64_t *words, size_t count);

/* The sum over the ranks before this one. */
uint64_t cm_team_sum_before(const cm_team *team, uint64_t value);

/* Sum on rank 0 only, through MPI_Reduce. Other ranks keep their values. */
void cm_team_reduce(const cm_team *team, uint64_t *values, size_t count);

/* Likewise on any `root`, for unsigned counts of 2, 4 or 8 bytes whose sums fit that width. */
void cm_team_reduce_counts(const cm_team *team, size_t root, void *counts, size_t count, size_t width);
void cm_team_reduce_sums(const cm_team *team, size_t root, cm_sum *values, size_t count);

/* `all` gets `size` bytes from each rank, in rank order. */
void cm_team_gather_all(const cm_team *team, const void *mine, size_t size, void *all);

/* Copy rank 0's bytes to the others. */
void cm_team_broadcast(const cm_team *team, void *bytes, size_t size);
bool cm_team_broadcast_buffer(const cm_team *team, cm_buffer *buffer, cm_error *err);

/* Fills in, on every rank, what the team knows: ranks, nodes, times, shuffled bytes and peak memory. */
void cm_team_measure(cm_team *team, cm_metrics *metrics);
