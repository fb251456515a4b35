/* Whole reads and writes at an offset. `name` is what an error calls the file. */
#pragma once

#include <sys/uio.h>

#include "base/bits.h"
#include "base/error.h"

/* Fails if the file ends before `size` bytes are read. */
bool cm_file_read(int descriptor, const char *name, void *bytes, size_t size, uint64_t offset, cm_error *err);
bool cm_file_write(int descriptor, const char *name, const void *bytes, size_t size, uint64_t offset,
                   cm_error *err);

/* Makes sure that a write to this range will find room. Where the file system cannot set room aside, it only
 * looks whether there is enough now. Sets errno on failure. */
bool cm_file_reserve(int descriptor, uint64_t offset, uint64_t size);

/* Waits until the file or folder is on disk, as far as its file system can tell. Sets errno on failure. */
bool cm_file_sync(int descriptor);

/* Writes the pieces one after the other, and uses up their descriptions. */
bool cm_file_write_pieces(int descriptor, const char *name, struct iovec *pieces, size_t count,
                          uint64_t offset, cm_error *err);
