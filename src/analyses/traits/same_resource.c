#include "analyses/traits/same_resource.h"

#include <stdlib.h>

#include "log/hint.h"

/* The number of the last case in which it did an A, a B, and both. */
typedef struct cm_resource_marks {
    uint64_t source, target, both;
} resource_marks;

bool cm_same_resource_init(cm_same_resource *finder, char *const *activities, const cm_schema *schema,
                           cm_error *err)
{
    *finder = (cm_same_resource){.marks = cm_allocate(schema->resources.count, sizeof *finder->marks, err)};
    if (schema->resources.count <= 1)
        return cm_fail(err, "--same-resource: no event has a resource; name a column with --resource");
    return finder->marks &&
           cm_find_activity(&schema->activities, "--same-resource", cm_text_of(activities[0]),
                            &finder->source, err) &&
           cm_find_activity(&schema->activities, "--same-resource", cm_text_of(activities[1]),
                            &finder->target, err);
}

void cm_same_resource_free(cm_same_resource *finder)
{
    free(finder->marks);
    free(finder->events);
    *finder = (cm_same_resource){0};
}

/* Each event is written down, and counted only if it matters, which spares a branch that is a toss-up. */
static size_t list_candidates(const cm_same_resource *finder, const cm_block *block)
{
    uint32_t *restrict events = finder->events;
    const uint32_t *activities = block->activities, source = finder->source, target = finder->target;
    size_t count = 0;
    for (uint32_t i = 0, end = (uint32_t)block->count; i < end; i++) {
        events[count] = i;
        count += (activities[i] == source) | (activities[i] == target);
    }
    return count;
}

bool cm_same_resource_find(cm_same_resource *finder, const cm_measures *measures, cm_error *err)
{
    const cm_block *block = measures->block;
    if (!CM_RESERVE(finder->events, finder->capacity, block->count + 1, err))
        return false;
    if (measures->first_number == 1 && block->opens)
        memset(finder->marks, 0, block->schema->resources.count * sizeof *finder->marks);
    finder->count = 0;
    for (size_t i = 0, candidates = list_candidates(finder, block); i < candidates; i++) {
        const uint32_t event = finder->events[i], resource = block->resources[event];
        const uint64_t number = measures->first_number + block->cases[event];
        const bool is_source = block->activities[event] == finder->source,
                   is_target = block->activities[event] == finder->target;
        resource_marks *own = &finder->marks[resource];
        if (((is_source && own->target == number) || (is_target && own->source == number)) &&
            own->both != number && resource != CM_NO_RESOURCE) {
            own->both = number;
            finder->events[finder->count++] = event;
        }
        own->source = is_source ? number : own->source;
        own->target = is_target ? number : own->target;
    }
    return true;
}
