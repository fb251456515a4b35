/* Takes bytes that nobody vouches for. Once a cursor has failed it stays so and gives zeros and empty texts,
 * so that a parser need only look at `failed` when it is done. */
#pragma once

#include "base/text.h"

typedef struct {
    const char *at, *end;
    bool failed;
} cm_cursor;

static inline cm_cursor cm_cursor_over(cm_text bytes)
{
    return (cm_cursor){bytes.bytes, bytes.bytes + bytes.length, false};
}

static inline size_t cm_cursor_left(const cm_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

/* Fails the cursor unless the condition holds. Returns whether it is still sound. */
static inline bool cm_cursor_expect(cm_cursor *cursor, bool condition)
{
    if (CM_UNLIKELY(!condition))
        *cursor = (cm_cursor){cursor->end, cursor->end, true};
    return !cursor->failed;
}

static inline cm_text cm_cursor_take(cm_cursor *cursor, uint64_t length)
{
    cm_text taken = {cursor->at, cm_cursor_expect(cursor, length <= cm_cursor_left(cursor)) ? length : 0};
    cursor->at += taken.length;
    return taken;
}

/* A little-endian number of up to eight bytes. */
static inline uint64_t cm_cursor_fixed(cm_cursor *cursor, size_t size)
{
    uint64_t value = 0;
    cm_text bytes = cm_cursor_take(cursor, size);
    for (size_t i = 0; i < bytes.length; i++)
        value |= (uint64_t)(uint8_t)bytes.bytes[i] << 8 * i;
    return value;
}

static inline uint64_t cm_cursor_varint(cm_cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; cm_cursor_expect(cursor, shift < 64); shift += 7) {
        uint64_t byte = cm_cursor_fixed(cursor, 1);
        value |= (byte & 127) << shift;
        if (byte < 128)
            return value;
    }
    return 0;
}

/* A signed varint, in which 0, 1, 2, 3 stand for 0, -1, 1, -2: the lowest bit inverts the others. */
static inline int64_t cm_cursor_zigzag(cm_cursor *cursor)
{
    uint64_t value = cm_cursor_varint(cursor);
    return (int64_t)(value >> 1 ^ -(value & 1));
}
