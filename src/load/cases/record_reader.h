/* Reads the records of a bucket of any size, a piece at a time. */
#pragma once

#include "log/record.h"
#include "spill/buckets.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    const cm_buckets *buckets;
    uint32_t bucket;
    const cm_record_layout *layout;

    uint64_t offset; /* of the first byte after the window */
    cm_buffer window;
    size_t cursor;
} cm_record_reader;

bool cm_record_reader_refill(cm_record_reader *reader, cm_error *err);

/* The bytes of the next record, padded and valid until the next call. None at the end, and on failure. */
static inline cm_text cm_record_reader_next(cm_record_reader *reader, cm_error *err)
{
    do {
        const cm_text record =
            reader->window.length
                ? cm_record_at_front(reader->layout,
                                     cm_text_after(cm_buffer_text(&reader->window), reader->cursor))
                : (cm_text){0};
        reader->cursor += record.length;
        if (record.length)
            return record;
    } while (cm_record_reader_refill(reader, err));
    return (cm_text){0};
}

static inline void cm_record_reader_free(cm_record_reader *reader)
{
    cm_buffer_free(&reader->window);
}
