/* Shares the checking of a log's variants among the ranks. */
#pragma once

#include "conform/conformance.h"
#include "exchange/workspace.h"

/* Collective. Rank 0's `result` is open, and gets a verdict for each variant; the others' is not
 * looked at. */
bool cm_gather_verdicts(cm_workspace space, const cm_net *net, uint64_t max_states, cm_conformance *result,
                        const cm_observer *observer, cm_error *err);
