/* The names of a file's columns. */
#pragma once

#include "base/buffer.h"

#define CM_MAX_COLUMNS 65536

/* Owns its names, which may be empty or repeat. Zeroed has no columns. */
typedef struct {
    cm_buffer *names;
    size_t count, capacity;
} cm_header;

bool cm_header_add(cm_header *header, cm_text name, cm_error *err);
void cm_header_free(cm_header *header);

static inline cm_text cm_header_name(const cm_header *header, size_t column)
{
    return cm_buffer_text(&header->names[column]);
}
