/* The events of many short cases in a row. Counting runs over these in long, plain loops, where a loop per
 * case would spend its time mispredicting its end. */
#pragma once

#include "base/buffer.h"
#include "log/event.h"

#define CM_BATCH_EVENTS 1024

typedef struct {
    cm_time start, end; /* the end is never before the start */
    uint32_t first_activity, first_resource, last_activity, last_resource;
    size_t key_end; /* in the batch's `keys` */
} cm_case_span;

/* Events stand from index 1. Index 0 has the last event of the batch before, whose case may go on. */
typedef struct {
    size_t count;
    cm_event events[1 + CM_BATCH_EVENTS];
    uint64_t cases[1 + CM_BATCH_EVENTS]; /* a number from 1 for each case of this rank */

    size_t follower_count;
    uint16_t followers[CM_BATCH_EVENTS]; /* the events that are not the first of their case */

    size_t span_count;
    cm_case_span spans[2 + CM_BATCH_EVENTS]; /* the cases that ended here, then the one that is open */
    cm_buffer keys;                          /* their variants (see count/variants.h), one after the other */
} cm_batch;
