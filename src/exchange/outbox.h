/* A lane of bytes for each rank, in one allocation, so that MPI sends them from where they were written. */
#pragma once

#include "base/buffer.h"

typedef struct {
    size_t offset, length, room;
} cm_lane;

/* Zeroed can be freed. */
typedef struct {
    cm_buffer bytes;
    cm_lane *lanes;
    size_t count;
    size_t least_room; /* of all lanes together */
} cm_outbox;

/* Release it with cm_outbox_free, also after a failure. */
bool cm_outbox_init(cm_outbox *outbox, size_t ranks, cm_error *err);
void cm_outbox_free(cm_outbox *outbox);

/* Gives the empty lanes room for `size` bytes together, from now on. A lane that has to grow leaves its old
 * place behind, and memory costs most when it is first touched. */
bool cm_outbox_expect(cm_outbox *outbox, size_t size, cm_error *err);

/* Empties the lanes, and gives each room for a little more than they had on average. */
void cm_outbox_clear(cm_outbox *outbox);

bool cm_outbox_widen(cm_outbox *outbox, size_t rank, size_t extra, cm_error *err);

/* The end of a lane, with room for `size` bytes; NULL on failure. The caller adds what it writes to the
 * lane's length. All lanes may move. */
static inline char *cm_outbox_room(cm_outbox *outbox, size_t rank, size_t size, cm_error *err)
{
    const cm_lane *lane = &outbox->lanes[rank];
    if (CM_UNLIKELY(lane->length + size >= lane->room) && !cm_outbox_widen(outbox, rank, size, err))
        return NULL;
    return outbox->bytes.bytes + lane->offset + lane->length;
}

static inline bool cm_outbox_append(cm_outbox *outbox, size_t rank, cm_text bytes, cm_error *err)
{
    char *end = cm_outbox_room(outbox, rank, bytes.length, err);
    if (end && bytes.length) {
        memcpy(end, bytes.bytes, bytes.length);
        outbox->lanes[rank].length += bytes.length;
    }
    return end != NULL;
}

/* Padded. */
static inline cm_text cm_outbox_lane(const cm_outbox *outbox, size_t rank)
{
    return (cm_text){outbox->bytes.bytes + outbox->lanes[rank].offset, outbox->lanes[rank].length};
}
