#include "files/stream/zstd.h"

#include <stdlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "base/file.h"
#include "base/number.h"
#include "files/stream/decoder.h"

/* The least that a frame takes on disk. It bounds the table by the size of the file. */
#define SMALLEST_FRAME 8

static bool add_up_entries(const char *entries, size_t entry_size, cm_zstd_table *table)
{
    for (size_t frame = 0; frame < table->frame_count; frame++) {
        const char *entry = entries + frame * entry_size;
        cm_zstd_place start = table->starts[frame];
        if (cm_load32(entry) < SMALLEST_FRAME || cm_load32(entry + 4) > CM_ZSTD_LARGEST_FRAME)
            return false;
        table->starts[frame + 1] =
            (cm_zstd_place){start.on_disk + cm_load32(entry), start.decoded + cm_load32(entry + 4)};
    }
    return true;
}

bool cm_zstd_table_read(int descriptor, const char *path, uint64_t file_size, cm_zstd_table *table,
                        cm_error *err)
{
    *table = (cm_zstd_table){0};
    unsigned char foot[CM_ZSTD_TABLE_FOOT];
    if (file_size < sizeof foot)
        return true;
    if (!cm_file_read(descriptor, path, foot, sizeof foot, file_size - sizeof foot, err))
        return false;
    size_t count = cm_load32(foot);
    size_t entry_size = CM_ZSTD_TABLE_ENTRY + (foot[4] & CM_ZSTD_ENTRY_CHECKSUMS ? sizeof(uint32_t) : 0);
    size_t size = CM_ZSTD_TABLE_HEAD + count * entry_size + sizeof foot;
    if (cm_load32(foot + 5) != CM_ZSTD_SEEKABLE_MAGIC || size + count * SMALLEST_FRAME > file_size)
        return true;

    char *bytes = cm_allocate(size, 1, err);
    *table = (cm_zstd_table){cm_allocate(count + 1, sizeof *table->starts, err), count};
    bool ok = bytes && table->starts && cm_file_read(descriptor, path, bytes, size, file_size - size, err);
    bool covers = ok && cm_load32(bytes) == CM_ZSTD_TABLE_MAGIC &&
                  cm_load32(bytes + 4) == size - CM_ZSTD_TABLE_HEAD &&
                  add_up_entries(bytes + CM_ZSTD_TABLE_HEAD, entry_size, table) &&
                  table->starts[count].on_disk == file_size - size;
    free(bytes);
    if (!covers) {
        free(table->starts);
        *table = (cm_zstd_table){0};
    }
    return ok;
}

typedef struct {
    cm_decoder base;
    cm_disk_file *file;
    ZSTD_DCtx *context;
    ZSTD_inBuffer pending;
    bool in_frame;
    cm_zstd_table table;
    size_t frame;     /* the one being decoded, if there is a table */
    uint64_t decoded; /* the offset of the next byte */
    uint64_t frame_start, memory_limit;
    char input[CM_DECODER_BLOCK / 2];
} zstd_decoder;

/* Other ranks trust the table, so it must be true of the frames: else they would read bytes twice
 * or never. */
static bool check_against_table(zstd_decoder *zstd, cm_error *err)
{
    if (!zstd->table.starts || zstd->frame == zstd->table.frame_count)
        return true;
    cm_zstd_place end = zstd->table.starts[zstd->frame + 1];
    uint64_t on_disk = zstd->file->offset - (zstd->pending.size - zstd->pending.pos);
    bool agrees = zstd->in_frame ? zstd->decoded <= end.decoded
                                 : zstd->decoded == end.decoded && on_disk == end.on_disk;
    zstd->frame += !zstd->in_frame;
    return agrees || cm_disk_file_damaged(zstd->file, "its seek table does not match its frames", err);
}

static uint64_t zstd_memory(const cm_decoder *decoder)
{
    return ZSTD_sizeof_DCtx(((const zstd_decoder *)decoder)->context);
}

/* A frame's window takes memory only as it fills, so a short file may state any size. */
static bool check_window(const zstd_decoder *zstd, cm_error *err)
{
    uint64_t needed = zstd_memory(&zstd->base);
    if (!zstd->memory_limit || CM_MIN(needed, zstd->decoded - zstd->frame_start) <= zstd->memory_limit)
        return true;
    return cm_fail(err,
                   "%s needs %s of memory to unpack, as zstd --long or --ultra packed it; give a --memory of "
                   "three times that, or unpack it first with zstd -d --long=31",
                   zstd->file->path, cm_show_size(needed).text);
}

static bool decompress_some(zstd_decoder *zstd, ZSTD_outBuffer *output, cm_error *err)
{
    size_t before = output->pos;
    bool starved = zstd->pending.size == 0;
    zstd->frame_start = zstd->in_frame ? zstd->frame_start : zstd->decoded;
    size_t status = ZSTD_decompressStream(zstd->context, output, &zstd->pending);
    if (ZSTD_getErrorCode(status) == ZSTD_error_memory_allocation)
        return cm_fail(err, "out of memory while unpacking %s; unpack it first with zstd -d --long=31",
                       zstd->file->path);
    if (ZSTD_isError(status))
        return cm_disk_file_damaged(zstd->file, ZSTD_getErrorName(status), err);
    zstd->in_frame = status != 0;
    if (zstd->in_frame && starved && output->pos == before)
        return cm_disk_file_cut_off(zstd->file, err);
    zstd->decoded += output->pos - before;
    return check_window(zstd, err) && check_against_table(zstd, err);
}

/* A frame's checksum follows its last byte, and has to be checked before that byte is believed. */
static bool awaits_end_of_frame(const zstd_decoder *zstd)
{
    return zstd->in_frame && zstd->frame < zstd->table.frame_count &&
           zstd->decoded == zstd->table.starts[zstd->frame + 1].decoded;
}

static bool zstd_next(cm_decoder *decoder, char *bytes, size_t *got, cm_error *err)
{
    zstd_decoder *zstd = (zstd_decoder *)decoder;
    ZSTD_outBuffer output = {bytes, CM_DECODER_BLOCK, 0};
    while (output.pos < output.size || awaits_end_of_frame(zstd)) {
        if (zstd->pending.pos == zstd->pending.size) {
            zstd->pending = (ZSTD_inBuffer){zstd->input, 0, 0};
            if (!cm_disk_file_next(zstd->file, zstd->input, sizeof zstd->input, &zstd->pending.size, err))
                return false;
        }
        if (zstd->pending.size == 0 && !zstd->in_frame)
            break;
        if (!decompress_some(zstd, &output, err))
            return false;
    }
    *got = output.pos;
    return true;
}

/* The first of the frames that start last at or before `offset`; frames of no bytes share their start. */
static size_t frame_at(const cm_zstd_table *table, uint64_t offset)
{
    size_t low = 0, high = table->frame_count;
    while (low < high) {
        size_t middle = high - (high - low) / 2;
        if (table->starts[middle].decoded <= offset)
            low = middle;
        else
            high = middle - 1;
    }
    while (low > 0 && table->starts[low - 1].decoded == table->starts[low].decoded)
        low--;
    return low;
}

static uint64_t zstd_entry_before(const cm_decoder *decoder, uint64_t offset)
{
    const cm_zstd_table *table = &((const zstd_decoder *)decoder)->table;
    return table->starts ? table->starts[frame_at(table, offset)].decoded : 0;
}

static void zstd_restart(cm_decoder *decoder, uint64_t entry)
{
    zstd_decoder *zstd = (zstd_decoder *)decoder;
    ZSTD_DCtx_reset(zstd->context, ZSTD_reset_session_only);
    zstd->frame = frame_at(&zstd->table, entry);
    zstd->file->offset = zstd->table.starts ? zstd->table.starts[zstd->frame].on_disk : 0;
    zstd->pending = (ZSTD_inBuffer){0};
    zstd->in_frame = false;
    zstd->decoded = entry;
}

static void zstd_close(cm_decoder *decoder)
{
    zstd_decoder *zstd = (zstd_decoder *)decoder;
    ZSTD_freeDCtx(zstd->context);
    free(zstd->table.starts);
    free(zstd);
}

cm_decoder *cm_zstd_decoder(cm_disk_file *file, const cm_stream_plan *plan, cm_error *err)
{
    zstd_decoder *zstd = cm_allocate(1, sizeof *zstd, err);
    if (!zstd)
        return NULL;
    zstd->base = (cm_decoder){zstd_next, zstd_entry_before, zstd_restart, zstd_close, zstd_memory};
    zstd->file = file;
    zstd->memory_limit = plan->memory_limit;
    zstd->context = ZSTD_createDCtx();
    if (zstd->context)
        ZSTD_DCtx_setParameter(zstd->context, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    if (!zstd->context)
        cm_error_set(err, CM_FAILED, "out of memory while opening %s", file->path);
    else if (!plan->seekable ||
             cm_zstd_table_read(file->descriptor, file->path, file->size, &zstd->table, err))
        return &zstd->base;
    zstd_close(&zstd->base);
    return NULL;
}
