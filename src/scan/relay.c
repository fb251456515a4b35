#include "scan/relay.h"

#include <stddef.h>

#include "exchange/direct.h"

/* Whatever is not passed on, for want of memory or for a fault, starves the helper and so falls to the
 * holder. An empty message is the last. */
static void give(cm_sends *sends, const cm_team *team, size_t helper, const cm_task *task, uint64_t margin,
                 cm_stream *stream)
{
    /* A guess looks at the byte before. */
    for (uint64_t offset = task->begin - 1; stream && offset < task->limit + margin;) {
        const cm_decoded *block = cm_stream_lend(stream, offset);
        if (block)
            cm_sends_add(sends, team, helper, block, offsetof(cm_decoded, bytes) + block->length);
        if (!block || block->length == 0)
            break;
        offset = block->offset + block->length;
    }
    cm_sends_add(sends, team, helper, NULL, 0);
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

static void decode_ahead(cm_sends *sends, cm_stream *stream, uint64_t offset, uint64_t limit)
{
    for (const cm_decoded *block; offset < limit && (block = cm_stream_lend(stream, offset)) && block->length;
         offset = block->offset + block->length)
        if (sends->count)
            cm_sends_progress(sends);
}

/* The stream keeps this round beside the next: its blocks are under way, and a helper may give up. */
static void serve_helpers(const cm_team *team, const cm_schedule *schedule, cm_stream *stream)
{
    const cm_task *own = &schedule->tasks[team->rank];
    const cm_relay *relay = &schedule->relays[team->rank];
    const uint64_t round = cm_relay_round(schedule), end = own[relay->helpers].limit + relay->margin;
    if (stream && !cm_stream_keep(stream, 2 * round + relay->margin, &(cm_error){0}))
        stream = NULL;
    cm_sends sends = {0};
    for (size_t helper = 1; helper <= relay->helpers; helper++)
        give(&sends, team, team->rank + helper, own + helper, relay->margin, stream);
    if (stream)
        decode_ahead(&sends, stream, end, end + round);
    cm_sends_finish(&sends);
}

void cm_relay_pass(const cm_team *team, const cm_schedule *schedule, cm_stream *stream, cm_decoded *spare)
{
    const cm_task *task = &schedule->tasks[team->rank];
    if (task->helps && stream)
        cm_stream_keep(stream, task->limit - task->begin + schedule->relays[task->holder].margin,
                       &(cm_error){0});
    if (task->helps)
        take(team, task->holder, stream, spare);
    else if (schedule->relays[team->rank].helpers)
        serve_helpers(team, schedule, stream);
}
