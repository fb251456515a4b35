/* A file that cannot be sliced is decoded by the rank that holds it, but idle ranks after that one help to
 * parse it.
 *
 * In each round the holder hands its helpers the bytes of their slices, and a margin for the unit that
 * crosses each end. While they parse, it decodes the next round and reads a short slice of its own. A helper
 * whose margin was too short gives up its slice, and the holder reads that stretch in the next round. */
#pragma once

#include "files/stream/relay.h"
#include "scan/schedule.h"

/* Every rank calls this at the start of a round, with the stream of its task's file, or NULL if it has none
 * or could not open it. `spare` is for blocks that have nowhere to go. */
void cm_relay_pass(const cm_team *team, const cm_schedule *schedule, cm_stream *stream, cm_decoded *spare);
