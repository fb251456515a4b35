/* Which activities are worth a trial when the Inductive Miner looks for one that hides a cut. */
#pragma once

#include "discover/cuts.h"
#include "discover/sublog.h"

/* `graph` is the sublog's, unfiltered, and has no cut. Nor has it one without any activity outside this set.
 */
cm_activity_set cm_removal_candidates(const cm_sublog *log, const cm_follows *graph);
