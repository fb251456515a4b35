/* Orders the events of a case that has no details. */
#pragma once

#include "log/event.h"

/* By start, then end; equal ones keep their order. `spare` has room for half of them. */
void cm_events_sort(cm_event *events, size_t count, cm_event *spare);
