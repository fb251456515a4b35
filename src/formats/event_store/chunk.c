#include "formats/event_store/chunk.h"

#include <zlib.h>

#include "formats/event_store/checksum.h"
#include "formats/event_store/packed.h"

#ifdef CM_HAVE_ISAL

#include <isa-l/igzip_lib.h>

static bool deflate_to_spare(cm_chunk_coder *coder, cm_error *err)
{
    if (!cm_buffer_reserve(&coder->workspace, ISAL_DEF_LVL1_DEFAULT, err))
        return false;
    struct isal_zstream stream;
    isal_deflate_stateless_init(&stream);
    stream.gzip_flag = IGZIP_ZLIB;
    stream.level = 1;
    stream.level_buf = (uint8_t *)coder->workspace.bytes;
    stream.level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    stream.next_in = (uint8_t *)coder->chunk.bytes;
    stream.avail_in = (uint32_t)coder->chunk.length;
    stream.next_out = (uint8_t *)coder->spare.bytes;
    stream.avail_out = (uint32_t)coder->spare.capacity;
    const int status = isal_deflate_stateless(&stream);
    coder->spare.length = stream.total_out;
    return status == COMP_OK || cm_fail_memory(err);
}

#else

static bool deflate_to_spare(cm_chunk_coder *coder, cm_error *err)
{
    uLongf length = coder->spare.capacity;
    const int status = compress2((Bytef *)coder->spare.bytes, &length, (const Bytef *)coder->chunk.bytes,
                                 coder->chunk.length, 1);
    coder->spare.length = length;
    return status == Z_OK || cm_fail_memory(err);
}

#endif

static void swap_buffers(cm_chunk_coder *coder)
{
    const cm_buffer spare = coder->spare;
    coder->spare = coder->chunk;
    coder->chunk = spare;
}

static bool deflate_chunk(cm_chunk_coder *coder, cm_error *err)
{
    coder->spare.length = 0;
    if (!cm_buffer_reserve(&coder->spare, compressBound(coder->chunk.length) + CM_KIB, err) ||
        !deflate_to_spare(coder, err))
        return false;
    swap_buffers(coder);
    return true;
}

static bool fill_with_text(cm_buffer *chunk, cm_text text, size_t capacity, cm_error *err)
{
    chunk->length = 0;
    if (!cm_buffer_reserve(chunk, capacity, err))
        return false;
    memset(mempcpy(chunk->bytes, text.bytes, text.length), 0, capacity - text.length);
    chunk->length = capacity;
    return true;
}

bool cm_chunk_encode(cm_chunk_coder *coder, cm_array_kind kind, cm_text items, size_t capacity, cm_error *err)
{
    const size_t size = cm_array_item_size(kind);
    size_t repeats = 0;
    if (kind == CM_ARRAY_TEXT ? !fill_with_text(&coder->chunk, items, capacity, err)
                              : !cm_packed_write(items, size, capacity, &coder->chunk, &repeats, err))
        return false;
    /* Inflating takes longer than all else in reading numbers, so it must pay well, as in a column that is
     * mostly empty. */
    coder->deflated = kind == CM_ARRAY_TEXT || 8 * repeats >= 7 * (items.length / size);
    return (!coder->deflated || deflate_chunk(coder, err)) &&
           cm_buffer_append(&coder->chunk, &(uint32_t){cm_fletcher32(cm_buffer_text(&coder->chunk))},
                            sizeof(uint32_t), err);
}

bool cm_chunk_decode(cm_chunk_coder *coder, size_t most, cm_error *err)
{
    cm_buffer *chunk = &coder->chunk;
    if (chunk->length < sizeof(uint32_t))
        return false;
    chunk->length -= sizeof(uint32_t);
    if (cm_fletcher32(cm_buffer_text(chunk)) != cm_load32(chunk->bytes + chunk->length))
        return false;
    if (!coder->deflated)
        return true;
    uLongf length = most;
    coder->spare.length = 0;
    if (!cm_buffer_reserve(&coder->spare, most, err) ||
        uncompress((Bytef *)coder->spare.bytes, &length, (const Bytef *)chunk->bytes, chunk->length) != Z_OK)
        return false;
    coder->spare.length = length;
    swap_buffers(coder);
    return true;
}

void cm_chunk_coder_free(cm_chunk_coder *coder)
{
    cm_buffer_free(&coder->chunk);
    cm_buffer_free(&coder->spare);
    cm_buffer_free(&coder->workspace);
}
