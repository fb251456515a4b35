/* What a stream is made of: decoders, each of which yields bytes in order. Private to this folder. */
#pragma once

#include "base/buffer.h"
#include "files/stream/relay.h"

/* A file, or a stretch of one, read from front to back. */
typedef struct {
    const char *path;
    int descriptor;
    uint64_t size, offset;
    uint64_t base;            /* where the stretch starts */
    struct cm_stream *member; /* if set, the file is this member of an archive, and has no descriptor */
} cm_disk_file;

/* Reads the next bytes; *got is 0 only at the end. */
bool cm_disk_file_next(cm_disk_file *file, void *bytes, size_t size, size_t *got, cm_error *err);

/* Both fail, with a message that says so. */
bool cm_disk_file_cut_off(const cm_disk_file *file, cm_error *err);
bool cm_disk_file_damaged(const cm_disk_file *file, const char *cause, cm_error *err);

typedef struct cm_decoder cm_decoder;

/* Each decoder's own struct starts with this one. */
struct cm_decoder {
    /* Yields the next bytes, given room for CM_DECODER_BLOCK; *got is 0 only at the end. */
    bool (*next)(cm_decoder *decoder, char *bytes, size_t *got, cm_error *err);
    /* The last offset at or before `offset` from which decoding can start. NULL if that is always 0. */
    uint64_t (*entry_before)(const cm_decoder *decoder, uint64_t offset);
    void (*restart)(cm_decoder *decoder, uint64_t entry);
    void (*close)(cm_decoder *decoder);
    /* The bytes that it holds. NULL if the data has no say in that. */
    uint64_t (*memory)(const cm_decoder *decoder);
};

/* These borrow the file. */
cm_decoder *cm_gzip_decoder(cm_disk_file *file, cm_error *err);
cm_decoder *cm_member_decoder(cm_disk_file *file, const cm_stream_plan *plan, cm_error *err);
cm_decoder *cm_zstd_decoder(cm_disk_file *file, const cm_stream_plan *plan, cm_error *err);

/* Recodes what `inner` yields to UTF-8. Owns `inner`, even if it fails, and borrows the strings. */
cm_decoder *cm_recoding_decoder(cm_decoder *inner, const char *encoding, const char *path, cm_error *err);
