/* Compresses the messages of a round, for networks that are slower than zstd. */
#pragma once

#include "exchange/outbox.h"

typedef struct cm_packer cm_packer;

/* Release it with cm_packer_free, which accepts NULL. */
cm_packer *cm_packer_new(size_t ranks, cm_error *err);
void cm_packer_free(cm_packer *packer);

/* Fills the packer's own outbox with the compressed form of each lane but this rank's. */
bool cm_packer_pack(cm_packer *packer, const cm_outbox *plain, size_t own_rank, cm_error *err);
const cm_outbox *cm_packer_outbox(const cm_packer *packer);

/* Replaces a message that arrived by its original, which is padded and valid until the next call. */
bool cm_packer_unpack(cm_packer *packer, cm_text *message, cm_error *err);
