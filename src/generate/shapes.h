/* The kinds of synthetic log: how their cases behave, and what their rows look like. */
#pragma once

#include "generate/process.h"
#include "options/options.h"

/* No row is longer, apart from the zeros in its case id. */
#define CM_LONGEST_SYNTHETIC_ROW 256

typedef struct {
    const char *header;
    uint32_t activities, resources;
    uint32_t fanout;    /* the usual successors of an activity */
    double mean_length; /* of a case, in events */
    double tie_chance;  /* that an event starts together with the one before */
    double mean_wait_ms, mean_work_ms;
    char *(*print)(char *to, const cm_made_event *made, size_t zeros);
} cm_log_shape;

const cm_log_shape *cm_log_shape_of(cm_shape shape);
