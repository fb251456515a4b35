#include "load/cases/record_reader.h"

#define PIECE (128 * CM_KIB)

bool cm_record_reader_refill(cm_record_reader *reader, cm_error *err)
{
    if (reader->offset == cm_buckets_size(reader->buckets, reader->bucket))
        return false;
    cm_buffer *window = &reader->window;
    size_t kept = window->length - reader->cursor;
    if (kept)
        memmove(window->bytes, window->bytes + reader->cursor, kept);
    window->length = kept;
    reader->cursor = 0;
    if (!cm_buckets_read(reader->buckets, reader->bucket, reader->offset, CM_MAX(PIECE, kept), window, err))
        return false;
    reader->offset += window->length - kept;
    return true;
}
