/* A file's bytes, decompressed and recoded to UTF-8. Offsets count those bytes. */
#pragma once

#include "formats/inputs.h"

typedef struct cm_stream cm_stream;

/* False for NULL and for the names of UTF-8, which leave the bytes as they are. */
bool cm_encoding_needs_recoding(const char *encoding);

/* `encoding` is an iconv name, or NULL. Borrows it and the input's path. */
cm_stream *cm_stream_open(const cm_input *input, const char *encoding, cm_error *err);
void cm_stream_close(cm_stream *stream);

/* Reads at `offset`; *got is less than `size` only at the end. A sliced file is read directly. Any other is
 * decoded up to there, and from its start again if the offset lies over a megabyte behind. A file that is cut
 * off, damaged or shorter than when it was examined is an error. */
bool cm_stream_read(cm_stream *stream, uint64_t offset, char *bytes, size_t size, size_t *got, cm_error *err);

/* How many bytes on disk have been decoded, for progress and estimates. */
uint64_t cm_stream_consumed(const cm_stream *stream);
