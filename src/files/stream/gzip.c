/* Decodes gzip, of any number of members. */
#include <stdlib.h>

#include "files/stream/inflater.h"

#define FIRST_MAGIC_BYTE 0x1f

typedef struct {
    cm_decoder base;
    cm_inflater inflater;
} gzip_decoder;

/* Leaves the inflater ended if there is none. Tapes and block devices pad a file with zeros. */
static bool begin_member(cm_inflater *inflater, cm_error *err)
{
    for (;; inflater->next++, inflater->left--) {
        if (!cm_inflater_refill(inflater, err))
            return false;
        if (inflater->left == 0)
            return true;
        if (*inflater->next)
            break;
    }
    if (*inflater->next != FIRST_MAGIC_BYTE)
        return cm_disk_file_damaged(inflater->file, "other data follows the compressed data", err);
    cm_inflater_begin(inflater);
    return true;
}

static bool gzip_next(cm_decoder *decoder, char *bytes, size_t *got, cm_error *err)
{
    cm_inflater *inflater = &((gzip_decoder *)decoder)->inflater;
    for (*got = 0; *got < CM_DECODER_BLOCK;) {
        if (inflater->ended && !begin_member(inflater, err))
            return false;
        if (inflater->ended)
            break;
        if (!cm_inflater_run(inflater, bytes, CM_DECODER_BLOCK, got, err))
            return false;
    }
    return true;
}

static void gzip_restart(cm_decoder *decoder, uint64_t entry)
{
    (void)entry;
    cm_inflater_rewind(&((gzip_decoder *)decoder)->inflater);
}

static void gzip_close(cm_decoder *decoder)
{
    cm_inflater_close(&((gzip_decoder *)decoder)->inflater);
    free(decoder);
}

cm_decoder *cm_gzip_decoder(cm_disk_file *file, cm_error *err)
{
    gzip_decoder *gzip = cm_allocate(1, sizeof *gzip, err);
    if (!gzip)
        return NULL;
    gzip->base = (cm_decoder){.next = gzip_next, .restart = gzip_restart, .close = gzip_close};
    if (cm_inflater_open(&gzip->inflater, file, true, err))
        return &gzip->base;
    gzip_close(&gzip->base);
    return NULL;
}
