/* Inflates through ISA-L, which is several times as fast, or through zlib where the build found no ISA-L. */
#pragma once

#include "files/stream/decoder.h"

typedef struct {
    cm_disk_file *file;
    bool gzip;  /* the data has gzip's header and checksum around it */
    bool ended; /* or has not begun */
    unsigned char *next;
    size_t left; /* of `input`, from `next` on */
    unsigned char input[CM_DECODER_BLOCK];
    struct cm_inflate_library *library;
} cm_inflater;

/* Borrows the file. Release the inflater with cm_inflater_close, also after a failure. */
bool cm_inflater_open(cm_inflater *inflater, cm_disk_file *file, bool gzip, cm_error *err);
void cm_inflater_close(cm_inflater *inflater);

/* Goes back to the start of the file. */
void cm_inflater_rewind(cm_inflater *inflater);

/* Tops up `input` if half of it is used. None is left afterwards only at the end of the file. */
bool cm_inflater_refill(cm_inflater *inflater, cm_error *err);

/* Expects compressed data to begin at `next`. */
void cm_inflater_begin(cm_inflater *inflater);

/* Fills `bytes` from *filled on, up to `size` or until the data has ended. */
bool cm_inflater_run(cm_inflater *inflater, char *bytes, size_t size, size_t *filled, cm_error *err);

/* Continues the CRC-32 of gzip and zip, which starts as 0. */
uint32_t cm_crc32(uint32_t so_far, const char *bytes, size_t size);
