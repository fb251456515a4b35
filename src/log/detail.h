/* A cm_detail as bytes: one that tells which members are set, and then those. */
#pragma once

#include "base/buffer.h"
#include "log/event.h"

/* The order of an event without an --order number: after all others. */
#define CM_NO_ORDER (~(cm_sum)0)

/* Replaces the buffer's bytes. A detail with nothing to say has none. Leaves out transition and rows. */
bool cm_detail_encode(const cm_detail *detail, cm_buffer *bytes, cm_error *err);

/* Its texts are borrowed from the bytes. */
cm_detail cm_detail_decode(cm_text bytes);
