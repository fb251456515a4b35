/* Brings the ranks' bytes together, in pieces of bounded size. All calls are collective. */
#pragma once

#include "base/dictionary.h"
#include "exchange/team.h"
#include "spill/spool.h"

/* Appends the other ranks' spools to rank 0's, in rank order. */
bool cm_collect(const cm_team *team, cm_spool *spool, cm_error *err);

/* Leaves in every rank's buffer the bytes of all ranks' buffers, in rank order. */
bool cm_collect_everywhere(const cm_team *team, cm_buffer *buffer, cm_error *err);

/* The ranks' dictionaries are equal in their first `shared` entries. This makes them equal in all, by merging
 * the rest up a tree, so that no rank hears a name from more than a few others.
 * (*new_ids)[id - shared] is what became of each later id of this rank. Release that array with free(). */
bool cm_collect_names(const cm_team *team, cm_dictionary *dictionary, size_t shared, uint32_t **new_ids,
                      cm_error *err);
