/* Holds back a case that comes in stretches, since a filter can judge it only after the last. */
#pragma once

#include "log/event.h"
#include "spill/spool.h"

/* Begin with the spool alone. */
typedef struct {
    cm_spool spool;
    size_t stretches;
    cm_buffer events, details;
} cm_held_case;

bool cm_held_case_add(cm_held_case *held, const cm_case *stretch, cm_error *err);

/* Gives the sink all that is held, as one case. */
bool cm_held_case_deliver(cm_held_case *held, cm_text id, cm_case_sink sink, cm_error *err);

void cm_held_case_clear(cm_held_case *held);
void cm_held_case_free(cm_held_case *held);
