/* Decodes gzip, of any number of members. */
#include <stdlib.h>
#include <zlib.h>

#include "files/stream/decoder.h"

#define GZIP_ONLY (16 + MAX_WBITS)

typedef struct {
    cm_decoder base;
    cm_disk_file *file;
    z_stream zlib;
    bool in_member;
    unsigned char input[CM_DECODER_BLOCK / 2];
} gzip_decoder;

static bool refill(gzip_decoder *gzip, cm_error *err)
{
    size_t got;
    if (!cm_disk_file_next(gzip->file, gzip->input, sizeof gzip->input, &got, err))
        return false;
    gzip->zlib.next_in = gzip->input;
    gzip->zlib.avail_in = (uInt)got;
    return true;
}

static bool inflate_some(gzip_decoder *gzip, cm_error *err)
{
    z_stream *zlib = &gzip->zlib;
    if (!gzip->in_member) {
        /* Tapes and block devices pad a file with zeros. */
        for (; zlib->avail_in && *zlib->next_in == 0; zlib->avail_in--)
            zlib->next_in++;
        if (zlib->avail_in == 0)
            return true;
        inflateReset(zlib);
    }
    int status = inflate(zlib, Z_NO_FLUSH);
    gzip->in_member = status != Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END)
        return true;
    if (status == Z_BUF_ERROR)
        return cm_disk_file_cut_off(gzip->file, err);
    return cm_disk_file_damaged(gzip->file, zlib->msg ? zlib->msg : zError(status), err);
}

static bool gzip_next(cm_decoder *decoder, char *bytes, size_t *got, cm_error *err)
{
    gzip_decoder *gzip = (gzip_decoder *)decoder;
    z_stream *zlib = &gzip->zlib;
    zlib->next_out = (Bytef *)bytes;
    zlib->avail_out = CM_DECODER_BLOCK;
    while (zlib->avail_out) {
        if (zlib->avail_in == 0 && !refill(gzip, err))
            return false;
        if (zlib->avail_in == 0 && !gzip->in_member)
            break;
        if (!inflate_some(gzip, err))
            return false;
    }
    *got = CM_DECODER_BLOCK - zlib->avail_out;
    return true;
}

static void gzip_restart(cm_decoder *decoder, uint64_t entry)
{
    gzip_decoder *gzip = (gzip_decoder *)decoder;
    gzip->file->offset = entry;
    gzip->zlib.avail_in = 0;
    gzip->in_member = false;
}

static void gzip_close(cm_decoder *decoder)
{
    inflateEnd(&((gzip_decoder *)decoder)->zlib);
    free(decoder);
}

cm_decoder *cm_gzip_decoder(cm_disk_file *file, cm_error *err)
{
    gzip_decoder *gzip = cm_allocate(1, sizeof *gzip, err);
    if (!gzip)
        return NULL;
    gzip->base = (cm_decoder){gzip_next, NULL, gzip_restart, gzip_close};
    gzip->file = file;
    if (inflateInit2(&gzip->zlib, GZIP_ONLY) == Z_OK)
        return &gzip->base;
    cm_error_set(err, CM_FAILED, "out of memory while opening %s", file->path);
    free(gzip);
    return NULL;
}
