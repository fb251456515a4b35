/* Finds the resources that do an A and, in another event of the same case, a B. */
#pragma once

#include "analyses/measure.h"

/* Zeroed can be freed. */
typedef struct {
    uint32_t source, target;
    struct cm_resource_marks *marks; /* by resource */

    /* Of the last block: for each case and each such resource, the event that first shows it. */
    uint32_t *events;
    size_t count, capacity;
} cm_same_resource;

/* Fails if the log lacks one of the two activities, or has no resources. */
bool cm_same_resource_init(cm_same_resource *finder, char *const *activities, const cm_schema *schema,
                           cm_error *err);
void cm_same_resource_free(cm_same_resource *finder);

/* Must see every block. A new scan is told by its first case's number. */
bool cm_same_resource_find(cm_same_resource *finder, const cm_measures *measures, cm_error *err);
