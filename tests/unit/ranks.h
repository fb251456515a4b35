/* For the tests that run on several ranks. */
#pragma once

#include "exchange/workspace.h"
#include "support.h"

extern cm_team test_team;

/* All ranks, with this much memory each. */
cm_workspace test_space(size_t memory);

/* Runs the tests between MPI's start and end. A failed assertion ends all ranks, which would otherwise wait.
 */
int run_on_ranks(const struct CMUnitTest *tests, size_t count);
