/* Lets ranks sleep until rank 0 has work for them, and lets rank 0 call that work off. A rank that waits in
 * MPI spins, so these ranks only look for a message now and then. */
#pragma once

#include "exchange/team.h"

/* For one piece of work. Its team points to it. */
typedef struct cm_bell {
    bool (*is_unwanted)(void *context); /* asked on rank 0 only */
    void *context;
    bool has_ended;
} cm_bell;

/* Collective: the other ranks sleep until rank 0 calls this too. */
void cm_bell_wake(const cm_team *team);

/* Not collective, for long loops: fails with CM_STOPPED once the work is called off, of which the other ranks
 * learn soon after rank 0. Work without a bell always goes on. */
bool cm_work_goes_on(const cm_team *team, cm_error *err);

/* Not collective, but every rank ends each piece of work with it. */
void cm_bell_finish(const cm_team *team);
