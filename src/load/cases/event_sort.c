#include "load/cases/event_sort.h"

#include "base/cpu.h"

#define MOST_RANKED 64
#define LANES 8

static bool precedes(const cm_event *a, const cm_event *b)
{
    return a->start - (a->end < b->end) < b->start;
}

static bool is_sorted(const cm_event *events, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (precedes(&events[i], &events[i - 1]))
            return false;
    return true;
}

static void insertion_sort(cm_event *events, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (CM_LIKELY(!precedes(&events[i], &events[i - 1])))
            continue;
        cm_event moved = events[i];
        size_t at = i;
        do
            events[at] = events[at - 1];
        while (--at && precedes(&moved, &events[at - 1]));
        events[at] = moved;
    }
}

/* An event's place is the number of events that start before it. Counting those compares more often than
 * inserting does, but in vectors and with no branch to mispredict. Equal starts keep their order, and so do
 * starts within one step of the coarse keys; an insertion sort settles those. */
CM_CLONED static void rank_sort(cm_event *events, size_t count)
{
    typedef int32_t lanes __attribute__((vector_size(LANES * sizeof(int32_t))));
    cm_event unsorted[MOST_RANKED];
    int32_t keys[MOST_RANKED], places[MOST_RANKED];
    cm_time first = INT64_MAX, last = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = events[i];
        first = CM_MIN(first, events[i].start);
        last = CM_MAX(last, events[i].start);
    }
    int coarseness = 39 - __builtin_clzll((uint64_t)(last - first) | 1 << 24);
    for (size_t i = 0; i < count; i++)
        keys[i] = (int32_t)((unsorted[i].start - first) >> coarseness) * MOST_RANKED + (int32_t)i;
    for (size_t i = 0; i < count; i += LANES) {
        lanes own, before = {0};
        memcpy(&own, &keys[i], sizeof own);
        for (size_t other = 0; other < count; other++)
            before -= own > keys[other];
        memcpy(&places[i], &before, sizeof before);
    }
    for (size_t i = 0; i < count; i++)
        events[places[i]] = unsorted[i];
    insertion_sort(events, count);
}

static void merge(cm_event *events, size_t half, size_t count, cm_event *spare)
{
    memcpy(spare, events, half * sizeof *events);
    const cm_event *left = spare, *right = events + half;
    cm_event *to = events;
    while (left < spare + half && right < events + count) {
        bool from_right = precedes(right, left);
        *to++ = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
    memcpy(to, left, (size_t)(spare + half - left) * sizeof *events);
}

void cm_events_sort(cm_event *events, size_t count, cm_event *spare)
{
    if (is_sorted(events, count))
        return;
    if (count <= MOST_RANKED) {
        rank_sort(events, count);
        return;
    }
    size_t half = count / 2;
    cm_events_sort(events, half, spare);
    cm_events_sort(events + half, count - half, spare);
    merge(events, half, count, spare);
}
