/* The latest decoded blocks of a stream, so that a reader who steps back a little does not start the file
 * anew. */
#pragma once

#include "files/stream/relay.h"

/* Zeroed has room for none. */
typedef struct {
    cm_decoded **ring; /* each is allocated when its turn first comes */
    size_t count;
    size_t oldest, last_found;
} cm_kept;

/* Makes room for at least this many. */
bool cm_kept_widen(cm_kept *kept, size_t count, cm_error *err);
void cm_kept_free(cm_kept *kept);

/* The block that holds `offset`, or NULL. */
const cm_decoded *cm_kept_find(cm_kept *kept, uint64_t offset);

/* Empties the oldest block, for the caller to fill. It is the newest once it has been kept. */
cm_decoded *cm_kept_reuse(cm_kept *kept, cm_error *err);
void cm_kept_keep(cm_kept *kept);
