#include "cases/event_sort.h"

#define MOST_INSERTED 24

static bool precedes(const cm_event *a, const cm_event *b)
{
    return a->start - (a->end < b->end) < b->start;
}

static void insertion_sort(cm_event *events, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (!precedes(&events[i], &events[i - 1]))
            continue;
        cm_event moved = events[i];
        size_t at = i;
        do
            events[at] = events[at - 1];
        while (--at && precedes(&moved, &events[at - 1]));
        events[at] = moved;
    }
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
    if (count <= MOST_INSERTED) {
        insertion_sort(events, count);
        return;
    }
    size_t half = count / 2;
    cm_events_sort(events, half, spare);
    cm_events_sort(events + half, count - half, spare);
    if (precedes(&events[half], &events[half - 1]))
        merge(events, half, count, spare);
}
