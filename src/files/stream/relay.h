/* What one rank has decoded of a stream can fill the same stream on another rank. These calls do not
 * communicate, and are not for a file that is read directly. */
#pragma once

#include "files/stream.h"

#define CM_DECODER_BLOCK (128 * CM_KIB)

/* One of no bytes marks the end of the stream. */
typedef struct {
    uint64_t offset;
    size_t length;
    char bytes[CM_DECODER_BLOCK];
} cm_decoded;

/* From now on, keeps at least this many of the latest bytes. */
bool cm_stream_keep(cm_stream *stream, uint64_t size, cm_error *err);

/* Decodes as far as needed, and lends the block that holds `offset` until the next call. NULL for a fault,
 * which the reading of those bytes will tell. */
const cm_decoded *cm_stream_lend(cm_stream *stream, uint64_t offset);

/* Gives room for another rank's block, and then takes it in. The stream no longer decodes. */
cm_decoded *cm_stream_room(cm_stream *stream, cm_error *err);
void cm_stream_take(cm_stream *stream, const cm_decoded *room);

/* Whether a read has failed since the last call, for want of a block that was not given. */
bool cm_stream_has_starved(cm_stream *stream);
