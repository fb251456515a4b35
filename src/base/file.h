/* Whole reads and writes at an offset. `name` is what an error calls the file. */
#pragma once

#include <sys/uio.h>

#include "base/bits.h"
#include "base/error.h"

/* Fails if the file ends before `size` bytes are read. */
bool cm_file_read(int descriptor, const char *name, void *bytes, size_t size, uint64_t offset, cm_error *err);
bool cm_file_write(int descriptor, const char *name, const void *bytes, size_t size, uint64_t offset,
                   cm_error *err);

/* Writes the pieces one after the other, and uses up their descriptions. */
bool cm_file_write_pieces(int descriptor, const char *name, struct iovec *pieces, size_t count,
                          uint64_t offset, cm_error *err);
