/* The keys of a batch of rows, made in the same way for a table and for the log. */
#pragma once

#include "scan/fields.h"

typedef struct {
    size_t count;
    uint32_t columns[CM_MAX_KEY_COLUMNS];
    cm_joined_field made;
} cm_keys;

/* Padded, and valid as long as the batch. A key whose parts are all empty is empty, and matches nothing. */
const cm_text *cm_keys_of(cm_keys *keys, const cm_rows *rows, cm_error *err);

static inline void cm_keys_free(cm_keys *keys)
{
    cm_buffer_free(&keys->made.bytes);
}
