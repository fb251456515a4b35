/* Numbers in as few bytes as they need, seven bits to a byte, and texts behind such a length. Only bytes that
 * casemill wrote itself are read back with these. */
#pragma once

#include "base/buffer.h"

#define CM_VARINT_SIZE 10

/* Returns the byte after the number. */
static inline char *cm_varint_put(char *to, uint64_t value)
{
    for (; value > 127; value >>= 7)
        *to++ = (char)(value | 128);
    *to = (char)value;
    return to + 1;
}

/* Moves *from past the number. */
static inline uint64_t cm_varint_take(const char **from)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        uint8_t byte = (uint8_t) * (*from)++;
        value |= (uint64_t)(byte & 127) << shift;
        if (byte < 128)
            return value;
    }
}

static inline bool cm_varint_append(cm_buffer *buffer, uint64_t value, cm_error *err)
{
    if (!cm_buffer_reserve(buffer, CM_VARINT_SIZE, err))
        return false;
    buffer->length = (size_t)(cm_varint_put(buffer->bytes + buffer->length, value) - buffer->bytes);
    return true;
}

static inline bool cm_counted_append(cm_buffer *buffer, cm_text text, cm_error *err)
{
    return cm_varint_append(buffer, text.length, err) &&
           cm_buffer_append(buffer, text.bytes, text.length, err);
}

/* Moves *from past a text that cm_counted_append wrote. */
static inline cm_text cm_counted_take(const char **from)
{
    size_t length = cm_varint_take(from);
    cm_text text = {*from, length};
    *from += length;
    return text;
}
