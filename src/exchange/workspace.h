/* What an operator that spans the ranks may use. */
#pragma once

#include "exchange/team.h"
#include "spill/scratch.h"

/* A view. */
typedef struct {
    cm_team *team;
    cm_scratch *scratch;
    size_t memory; /* per rank, the same on all */
    bool compress; /* --compress-shuffle */
} cm_workspace;

/* The same with one `parts`th of the memory. */
static inline cm_workspace cm_workspace_part(cm_workspace space, size_t parts)
{
    space.memory /= parts;
    return space;
}

/* What one rank should send in a round: it grows with the ranks, so that messages do not get tiny. */
static inline size_t cm_workspace_round(cm_workspace space)
{
    size_t wanted = CM_CLAMP(space.team->size * 64 * CM_KIB, CM_MIB, 64 * CM_MIB);
    return CM_MIN(wanted, space.memory / 16);
}
