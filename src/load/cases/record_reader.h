/* Reads the records of a bucket of any size, a piece at a time. */
#pragma once

#include "log/record.h"
#include "spill/buckets.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    const cm_buckets *buckets;
    uint32_t bucket;

    uint64_t offset; /* of the first byte after the window */
    cm_buffer window;
    size_t cursor;
} cm_record_reader;

bool cm_record_reader_refill(cm_record_reader *reader, cm_error *err);

/* The bytes of the next record, padded and valid until the next call. None at the end, and on failure. */
static inline cm_text cm_record_reader_next(cm_record_reader *reader, cm_record *record, cm_error *err)
{
    do {
        size_t left = reader->window.length - reader->cursor;
        if (left < CM_RECORD_LEAST)
            continue;
        cm_text bytes = {reader->window.bytes + reader->cursor, 0};
        bytes.length = cm_record_read(bytes.bytes, record);
        if (bytes.length <= left) {
            reader->cursor += bytes.length;
            return bytes;
        }
    } while (cm_record_reader_refill(reader, err));
    return (cm_text){0};
}

static inline void cm_record_reader_free(cm_record_reader *reader)
{
    cm_buffer_free(&reader->window);
}
