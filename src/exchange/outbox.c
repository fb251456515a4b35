#include "exchange/outbox.h"

#include <stdlib.h>

#define LEAST_ROOM ((size_t)256)

bool cm_outbox_init(cm_outbox *outbox, size_t ranks, cm_error *err)
{
    *outbox = (cm_outbox){.lanes = cm_allocate(ranks, sizeof *outbox->lanes, err)};
    outbox->count = outbox->lanes ? ranks : 0;
    return outbox->lanes && cm_buffer_reserve(&outbox->bytes, 0, err);
}

void cm_outbox_free(cm_outbox *outbox)
{
    cm_buffer_free(&outbox->bytes);
    free(outbox->lanes);
    *outbox = (cm_outbox){0};
}

void cm_outbox_clear(cm_outbox *outbox)
{
    size_t total = 0;
    for (size_t rank = 0; rank < outbox->count; rank++)
        total += outbox->lanes[rank].length;
    const size_t room = CM_MIN(CM_MAX(total + total / 2, outbox->least_room), outbox->bytes.capacity) /
                        CM_MAX(outbox->count, 1);
    for (size_t rank = 0; rank < outbox->count; rank++)
        outbox->lanes[rank] = (cm_lane){rank * room, 0, room};
    outbox->bytes.length = outbox->count * room;
}

bool cm_outbox_expect(cm_outbox *outbox, size_t size, cm_error *err)
{
    if (!cm_buffer_reserve(&outbox->bytes, size, err))
        return false;
    outbox->least_room = size;
    cm_outbox_clear(outbox);
    return true;
}

/* A full lane moves to the end with twice the room, so that no other has to move. */
bool cm_outbox_widen(cm_outbox *outbox, size_t rank, size_t extra, cm_error *err)
{
    cm_buffer *all = &outbox->bytes;
    cm_lane *lane = &outbox->lanes[rank];
    const size_t room = CM_MAX(2 * lane->length + extra + 1, LEAST_ROOM);
    const size_t offset = lane->offset + lane->room == all->length ? lane->offset : all->length;
    if (!cm_buffer_reserve(all, offset + room - all->length, err))
        return false;
    if (offset != lane->offset)
        memcpy(all->bytes + offset, all->bytes + lane->offset, lane->length);
    *lane = (cm_lane){offset, lane->length, room};
    all->length = offset + room;
    return true;
}
