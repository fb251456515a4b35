/* The activities of a sublog without which others would no longer be joined, although the steps before and
 * after each are bridged. `graph` is the sublog's, unfiltered. */
#pragma once

#include "discover/cuts.h"
#include "discover/sublog.h"

typedef enum { CM_FORTH = 1, CM_BACK = 2, CM_EITHER_WAY = CM_FORTH | CM_BACK } cm_direction;

/* The activities that arcs lead to from `root`. */
cm_activity_set cm_reached_from(const cm_follows *graph, cm_direction way, size_t root);

/* Adds the root, what it does not reach, and their neighbours. Also adds every activity without which it
 * would reach less; unless the way is CM_EITHER_WAY, a few more. */
void cm_add_bottlenecks(const cm_sublog *log, const cm_follows *graph, cm_direction way, size_t root,
                        cm_activity_set *found);
