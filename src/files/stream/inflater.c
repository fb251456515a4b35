#include "files/stream/inflater.h"

#include <stdlib.h>

#ifdef CM_HAVE_ISAL

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

struct cm_inflate_library {
    struct inflate_state state;
};

static bool library_open(cm_inflater *inflater)
{
    isal_inflate_init(&inflater->library->state);
    return true;
}

static void library_close(cm_inflater *inflater)
{
    (void)inflater;
}

static void library_begin(cm_inflater *inflater)
{
    isal_inflate_reset(&inflater->library->state);
    inflater->library->state.crc_flag = inflater->gzip ? ISAL_GZIP : ISAL_DEFLATE;
}

/* Returns what is wrong with the data, or NULL. */
static const char *library_run(cm_inflater *inflater, char *bytes, size_t *room)
{
    struct inflate_state *state = &inflater->library->state;
    state->next_in = inflater->next;
    state->avail_in = (uint32_t)inflater->left;
    state->next_out = (uint8_t *)bytes;
    state->avail_out = (uint32_t)*room;
    int status = isal_inflate(state);
    inflater->next = state->next_in;
    inflater->left = state->avail_in;
    inflater->ended = state->block_state == ISAL_BLOCK_FINISH;
    *room = state->avail_out;
    if (status >= ISAL_DECOMP_OK)
        return NULL;
    return status == ISAL_INCORRECT_CHECKSUM ? "incorrect data check" : "invalid compressed data";
}

uint32_t cm_crc32(uint32_t so_far, const char *bytes, size_t size)
{
    return crc32_gzip_refl(so_far, (const unsigned char *)bytes, size);
}

#else

#include <zlib.h>

#define GZIP_ONLY (16 + MAX_WBITS)
#define NO_WRAPPER (-MAX_WBITS)

struct cm_inflate_library {
    z_stream zlib;
};

static bool library_open(cm_inflater *inflater)
{
    return inflateInit2(&inflater->library->zlib, inflater->gzip ? GZIP_ONLY : NO_WRAPPER) == Z_OK;
}

static void library_close(cm_inflater *inflater)
{
    inflateEnd(&inflater->library->zlib);
}

static void library_begin(cm_inflater *inflater)
{
    inflateReset(&inflater->library->zlib);
}

static const char *library_run(cm_inflater *inflater, char *bytes, size_t *room)
{
    z_stream *zlib = &inflater->library->zlib;
    zlib->next_in = inflater->next;
    zlib->avail_in = (uInt)inflater->left;
    zlib->next_out = (Bytef *)bytes;
    zlib->avail_out = (uInt)*room;
    int status = inflate(zlib, Z_NO_FLUSH);
    inflater->next = zlib->next_in;
    inflater->left = zlib->avail_in;
    inflater->ended = status == Z_STREAM_END;
    *room = zlib->avail_out;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
        return NULL;
    return zlib->msg ? zlib->msg : zError(status);
}

uint32_t cm_crc32(uint32_t so_far, const char *bytes, size_t size)
{
    return (uint32_t)crc32_z(so_far, (const Bytef *)bytes, size);
}

#endif

bool cm_inflater_open(cm_inflater *inflater, cm_disk_file *file, bool gzip, cm_error *err)
{
    inflater->file = file;
    inflater->gzip = gzip;
    cm_inflater_rewind(inflater);
    inflater->library = cm_allocate(1, sizeof *inflater->library, err);
    return inflater->library && (library_open(inflater) || cm_fail_memory(err));
}

void cm_inflater_close(cm_inflater *inflater)
{
    if (inflater->library)
        library_close(inflater);
    free(inflater->library);
}

void cm_inflater_rewind(cm_inflater *inflater)
{
    inflater->file->offset = 0;
    inflater->next = inflater->input;
    inflater->left = 0;
    inflater->ended = true;
}

/* ISA-L misreads a gzip header that comes in two pieces, which half of the buffer rules out. */
bool cm_inflater_refill(cm_inflater *inflater, cm_error *err)
{
    if (inflater->left >= sizeof inflater->input / 2 || inflater->file->offset >= inflater->file->size)
        return true;
    size_t got;
    inflater->next = memmove(inflater->input, inflater->next, inflater->left);
    if (!cm_disk_file_next(inflater->file, inflater->input + inflater->left,
                           sizeof inflater->input - inflater->left, &got, err))
        return false;
    inflater->left += got;
    return true;
}

void cm_inflater_begin(cm_inflater *inflater)
{
    library_begin(inflater);
    inflater->ended = false;
}

bool cm_inflater_run(cm_inflater *inflater, char *bytes, size_t size, size_t *filled, cm_error *err)
{
    while (*filled < size && !inflater->ended) {
        if (inflater->left == 0 && !cm_inflater_refill(inflater, err))
            return false;
        size_t left = inflater->left, room = size - *filled;
        const char *fault = library_run(inflater, bytes + *filled, &room);
        if (fault)
            return cm_disk_file_damaged(inflater->file, fault, err);
        if (!inflater->ended && inflater->left == left && size - room == *filled)
            return cm_disk_file_cut_off(inflater->file, err);
        *filled = size - room;
    }
    return true;
}
