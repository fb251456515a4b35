#include "spill/spool.h"

#define READ_AHEAD (64 * CM_KIB)

cm_spool cm_spool_new(cm_scratch *scratch, size_t memory)
{
    return (cm_spool){.file = {.scratch = scratch}, .memory = memory};
}

static bool spill(cm_spool *spool, cm_error *err)
{
    size_t length = spool->recent.length;
    spool->recent.length = 0;
    return length == 0 || cm_scratch_append(&spool->file, spool->recent.bytes, length, err);
}

bool cm_spool_append_beyond(cm_spool *spool, const void *bytes, size_t size, cm_error *err)
{
    return spill(spool, err) && (size > spool->memory ? cm_scratch_append(&spool->file, bytes, size, err)
                                                      : cm_buffer_append(&spool->recent, bytes, size, err));
}

void cm_spool_clear(cm_spool *spool)
{
    cm_scratch_close(&spool->file);
    spool->recent.length = 0;
}

void cm_spool_free(cm_spool *spool)
{
    cm_scratch_close(&spool->file);
    cm_buffer_free(&spool->recent);
}

/* Copies a range that starts in the file and may end in memory. */
static bool copy_range(const cm_spool *spool, uint64_t from, size_t size, char *to, cm_error *err)
{
    size_t in_file = CM_MIN(size, spool->file.size - from);
    if (size > in_file)
        memcpy(to + in_file, spool->recent.bytes, size - in_file);
    return cm_scratch_read(&spool->file, to, in_file, from, err);
}

bool cm_spool_reader_fill(cm_spool_reader *reader, size_t size, cm_error *err)
{
    const cm_spool *spool = reader->spool;
    uint64_t from = reader->offset - reader->ready.length, left = cm_spool_size(spool) - from;
    if (left < size || left == 0)
        return false;
    if (from >= spool->file.size) {
        reader->ready = (cm_text){spool->recent.bytes + (from - spool->file.size), left};
    } else {
        size_t length = CM_MIN(CM_MAX(size, READ_AHEAD), left);
        if (!cm_buffer_reserve(&reader->window, length, err) ||
            !copy_range(spool, from, length, reader->window.bytes, err))
            return false;
        reader->ready = (cm_text){reader->window.bytes, length};
    }
    reader->offset = from + reader->ready.length;
    return true;
}

void cm_spool_reader_free(cm_spool_reader *reader)
{
    cm_buffer_free(&reader->window);
}
