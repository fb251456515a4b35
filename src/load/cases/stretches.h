/* Hands ordered entries to a sink: a case for each XES trace, and a large case in stretches. */
#pragma once

#include "base/buffer.h"
#include "load/cases/pile.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    cm_case_sink sink;
    bool with_details;
    size_t memory; /* for one stretch of a large case */

    cm_case stretch;
    cm_event *events;
    cm_detail *details;
    size_t event_capacity, detail_capacity;
    cm_buffer id, payloads;
} cm_stretches;

/* Empties a pile that is ordered by time. Details reach the sink without their instance. */
bool cm_stretches_deliver(cm_stretches *stretches, cm_text id, cm_pile *pile, cm_error *err);

void cm_stretches_free(cm_stretches *stretches);
