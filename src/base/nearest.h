/* Finds the name that a user most likely meant. */
#pragma once

#include "base/text.h"

/* Begin with `cm_nearest nearest = {.typed = text}`, and offer every name. */
typedef struct {
    cm_text typed;
    cm_text name; /* without bytes while none is close */
    size_t distance;
} cm_nearest;

/* The first of equally close names stays. */
void cm_nearest_offer(cm_nearest *nearest, cm_text name);
