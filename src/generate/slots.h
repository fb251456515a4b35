/* Puts an outline's events in order of time, a slot of time per rank and round. Each rank follows its share
 * of the cases, and sends their events to the rank that has their slot. */
#pragma once

#include "exchange/shuffle.h"
#include "generate/outline.h"

typedef struct {
    const cm_outline *outline;
    cm_shuffle shuffle;
    cm_time slot_length;
    int64_t first_slot; /* of the next round, and rank 0's */
    uint64_t next_case;
    cm_made_event *open; /* the next event of each open case */
    size_t open_count, open_capacity;
    cm_buffer arrived, sorted; /* of cm_made_event */
    cm_buffer bins;
} cm_slots;

/* Collective. The slots hold about `slot_events` each, and do not depend on the ranks. The slots must not
 * move. Release it with cm_slots_free, also after a failure or when only zeroed. */
bool cm_slots_init(cm_slots *slots, cm_team *team, const cm_outline *outline, size_t slot_events,
                   cm_error *err);
void cm_slots_free(cm_slots *slots);

/* Collective. Leaves the events of this rank's next slot in `sorted`, and tells whether any are still to
 * come. False if the ranks agreed on an error. */
bool cm_slots_round(cm_slots *slots, bool *more, cm_error *err);
