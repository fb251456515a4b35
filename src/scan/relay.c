#include "scan/relay.h"

#include <stddef.h>

#include "exchange/direct.h"

/* Whatever is not passed on, for want of memory or for a fault, starves the helper and so falls to the
 * holder. An empty message is the last. */
static void give(const cm_team *team, size_t helper, const cm_task *task, uint64_t margin, cm_stream *stream)
{
    /* A guess looks at the byte before. */
    for (uint64_t offset = task->begin - 1; stream && offset < task->limit + margin;) {
        const cm_decoded *block = cm_stream_lend(stream, offset);
        if (block)
            cm_direct_send(team, helper, block, offsetof(cm_decoded, bytes) + block->length);
        if (!block || block->length == 0)
            break;
        offset = block->offset + block->length;
    }
    cm_direct_send(team, helper, NULL, 0);
}

static void take(const cm_team *team, size_t holder, cm_stream *stream, cm_decoded *spare)
{
    for (;;) {
        cm_decoded *room = stream ? cm_stream_room(stream, &(cm_error){0}) : NULL;
        if (cm_direct_receive(team, holder, room ? room : spare, sizeof *room) == 0)
            return;
        if (room)
            cm_stream_take(stream, room);
    }
}

void cm_relay_pass(const cm_team *team, const cm_schedule *schedule, cm_stream *stream, cm_decoded *spare)
{
    const cm_task *task = &schedule->tasks[team->rank];
    const cm_relay *relay = &schedule->relays[team->rank];
    if (task->helps) {
        if (stream)
            cm_stream_keep(stream, task->limit - task->begin + schedule->relays[task->holder].margin,
                           &(cm_error){0});
        take(team, task->holder, stream, spare);
    }
    /* The holder keeps this round too, in case a helper gives up. */
    if (relay->helpers && stream &&
        !cm_stream_keep(stream, 2 * cm_relay_round(schedule) + relay->margin, &(cm_error){0}))
        stream = NULL;
    for (size_t helper = 1; helper <= relay->helpers; helper++)
        give(team, team->rank + helper, task + helper, relay->margin, stream);
}

void cm_relay_decode_ahead(const cm_schedule *schedule, size_t rank, cm_stream *stream)
{
    const cm_relay *relay = &schedule->relays[rank];
    if (relay->helpers)
        cm_stream_lend(stream, schedule->tasks[rank + relay->helpers].limit + cm_relay_round(schedule) +
                                   relay->margin);
}
