/* Compresses the messages of a round, for networks that are slower than zstd. */
#pragma once

#include "exchange/post.h"

typedef struct cm_packer cm_packer;

/* Release it with cm_packer_free, which accepts NULL. */
cm_packer *cm_packer_new(cm_error *err);
void cm_packer_free(cm_packer *packer);

/* Replaces each message of the outbox by its compressed form. */
bool cm_packer_pack(cm_packer *packer, cm_post *post, cm_error *err);

/* Replaces a message that arrived by its original, which is padded and valid until the next call. */
bool cm_packer_unpack(cm_packer *packer, cm_text *message, cm_error *err);
