/* Bytes that grow at the end. Zeroed is empty. The bytes are always padded (see CM_PADDING). */
#pragma once

#include "base/memory.h"
#include "base/text.h"

typedef struct {
    char *bytes;
    size_t length, capacity;
} cm_buffer;

bool cm_buffer_grow(cm_buffer *buffer, size_t extra, cm_error *err);

/* Makes room for `extra` more bytes, which may move the ones that are there. */
static inline bool cm_buffer_reserve(cm_buffer *buffer, size_t extra, cm_error *err)
{
    return CM_LIKELY(buffer->capacity - buffer->length > extra) || cm_buffer_grow(buffer, extra, err);
}

static inline bool cm_buffer_append(cm_buffer *buffer, const void *bytes, size_t length, cm_error *err)
{
    if (!cm_buffer_reserve(buffer, length, err))
        return false;
    if (length)
        memcpy(buffer->bytes + buffer->length, bytes, length);
    buffer->length += length;
    return true;
}

/* Appends formatted text, and leaves a NUL after it that the length does not count. */
bool cm_buffer_print(cm_buffer *buffer, cm_error *err, const char *format, ...) CM_PRINTF(3);

static inline cm_text cm_buffer_text(const cm_buffer *buffer)
{
    return (cm_text){buffer->bytes, buffer->length};
}

void cm_buffer_free(cm_buffer *buffer);
