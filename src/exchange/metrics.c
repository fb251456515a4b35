#include "exchange/metrics.h"

const char *cm_phase_name(cm_phase phase)
{
    static const char *const names[CM_PHASE_COUNT] = {
        [CM_PHASE_READING] = "reading",     [CM_PHASE_EXCHANGE] = "exchange",
        [CM_PHASE_JOINING] = "joining",     [CM_PHASE_CHECKPOINT] = "checkpoint",
        [CM_PHASE_COUNTING] = "counting",   [CM_PHASE_REDUCING] = "reducing",
        [CM_PHASE_MODELLING] = "modelling", [CM_PHASE_WRITING] = "writing",
    };
    return names[phase];
}
