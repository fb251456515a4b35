/* A file's bytes, decompressed and recoded to UTF-8. Offsets count those bytes. */
#pragma once

#include "base/buffer.h"
#include "files/origin.h"

typedef struct cm_stream cm_stream;

/* False for NULL and for the names of UTF-8, which leave the bytes as they are. */
bool cm_encoding_needs_recoding(const char *encoding);

typedef struct {
    const char *path; /* as messages give it */
    const char *file; /* to open */
    uint64_t size;    /* before it is decompressed; of a member, once it is out of the archive */
    cm_origin origin;
    cm_compression compression;
    bool seekable;         /* zstd with a seek table */
    const char *encoding;  /* an iconv name, or NULL */
    uint64_t memory_limit; /* for the window of zstd; 0 is none */
} cm_stream_plan;

/* Borrows the plan's strings. Release the stream with cm_stream_close, which accepts NULL. */
cm_stream *cm_stream_open(const cm_stream_plan *plan, cm_error *err);
void cm_stream_close(cm_stream *stream);

/* Reads at `offset`; *got is less than `size` only at the end. A sliced file is read directly. Any other is
 * decoded up to there, and from its start again if the offset lies over a megabyte behind. A file that is cut
 * off, damaged or shorter than when it was examined is an error. */
bool cm_stream_read(cm_stream *stream, uint64_t offset, char *bytes, size_t size, size_t *got, cm_error *err);

/* How many bytes on disk have been decoded, for progress and estimates. */
uint64_t cm_stream_consumed(const cm_stream *stream);

/* What decompressing takes, as far as the bytes read so far tell. */
uint64_t cm_stream_memory(const cm_stream *stream);
