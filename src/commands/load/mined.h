/* A log that has been read and counted: what every analysis starts from. */
#pragma once

#include "analyses/findings.h"
#include "analyses/tally.h"
#include "commands/load/selection.h"

/* Zeroed is empty. */
typedef struct {
    cm_log log;
    cm_selection selection;
    cm_case_sink onlooker; /* if set, it gets each case that is counted */
    cm_tally *tally;
    cm_totals totals;
    cm_findings findings;
} cm_mined;

/* Collective: counts the selected cases of the log in `mined`, which must be loaded, and keeps the `variants`
 * most frequent. Release it all with cm_mined_free, also after a failure. */
bool cm_mined_count(cm_mined *mined, uint64_t variants, cm_error *err);

void cm_mined_free(cm_mined *mined);
