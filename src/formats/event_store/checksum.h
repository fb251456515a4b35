/* The Fletcher-32 checksum, as HDF5's filter of that name puts it after a chunk. */
#pragma once

#include "base/text.h"

/* Of padded bytes that are not all zero. */
uint32_t cm_fletcher32(cm_text data);
