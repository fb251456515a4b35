#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool cm_buffer_grow(cm_buffer *buffer, size_t extra, cm_error *err)
{
    size_t allocated = buffer->capacity + CM_PADDING;
    if (!cm_grow(&buffer->bytes, &allocated, buffer->length + extra + 1 + CM_PADDING, 1, err))
        return false;
    buffer->capacity = allocated - CM_PADDING;
    return true;
}

bool cm_buffer_print(cm_buffer *buffer, cm_error *err, const char *format, ...)
{
    if (!cm_buffer_reserve(buffer, 0, err))
        return false;
    /* Most texts fit, and are then formatted only once. */
    const size_t room = CM_MIN(buffer->capacity - buffer->length, CM_MIB);
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(buffer->bytes + buffer->length, room, format, arguments);
    va_end(arguments);
    if (length >= room) {
        buffer->bytes[buffer->length] = '\0';
        if (!cm_buffer_reserve(buffer, length, err))
            return false;
        va_start(arguments, format);
        vsnprintf(buffer->bytes + buffer->length, length + 1, format, arguments);
        va_end(arguments);
    }
    buffer->length += length;
    return true;
}

void cm_buffer_free(cm_buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (cm_buffer){0};
}
