/* The names of a file's columns. */
#pragma once

#include "base/buffer.h"

#define CM_MAX_COLUMNS 65536

/* Owns its names, which may be empty or repeat. Zeroed has no columns. */
typedef struct {
    cm_buffer *names;
    size_t count, capacity;
    size_t key_count; /* how many of a file's last columns come from folders named KEY=VALUE */
} cm_header;

/* The columns that joins add after each file's own. One whose name is taken goes by its full name. */
typedef struct cm_added_columns {
    cm_header names, full_names;
} cm_added_columns;

bool cm_header_add(cm_header *header, cm_text name, cm_error *err);
/* Adds columns named 1, 2, ..., for a file without a header. */
bool cm_header_number(cm_header *header, size_t count, cm_error *err);
void cm_header_free(cm_header *header);

/* Fills the empty `widened` with a file's own columns and the added ones. */
bool cm_header_widen(const cm_header *own, const cm_added_columns *added, cm_header *widened, cm_error *err);

static inline cm_text cm_header_name(const cm_header *header, size_t column)
{
    return cm_buffer_text(&header->names[column]);
}
