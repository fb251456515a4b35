/* Whole reads and writes at an offset. `name` is what an error calls the file. */
#pragma once

#include "base/bits.h"
#include "base/error.h"

/* Fails if the file ends before `size` bytes are read. */
bool cm_file_read(int descriptor, const char *name, void *bytes, size_t size, uint64_t offset, cm_error *err);
bool cm_file_write(int descriptor, const char *name, const void *bytes, size_t size, uint64_t offset,
                   cm_error *err);
