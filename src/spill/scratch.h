/* Where a rank keeps what does not fit in its memory. */
#pragma once

#include "base/bits.h"
#include "base/error.h"

typedef struct {
    const char *folder; /* borrowed */
    uint64_t spilled_bytes;
} cm_scratch;

/* Whether files can be made in the folder. */
bool cm_scratch_check(cm_scratch *scratch, cm_error *err);

/* Whether the folder's files take memory, as those in /dev/shm do. */
bool cm_scratch_is_memory(const cm_scratch *scratch);

/* A file without a name, so that it vanishes however the process ends. It is made by the first append. */
typedef struct {
    cm_scratch *scratch;
    uint64_t size;
    int descriptor;
    bool is_open;
} cm_scratch_file;

bool cm_scratch_append(cm_scratch_file *file, const void *bytes, size_t size, cm_error *err);

/* Appends `size` bytes that fill one page after the other. */
bool cm_scratch_append_pages(cm_scratch_file *file, char *const *pages, size_t page_size, size_t size,
                             cm_error *err);

bool cm_scratch_read(const cm_scratch_file *file, void *bytes, size_t size, uint64_t offset, cm_error *err);

/* Leaves the file empty and ready for use. */
void cm_scratch_close(cm_scratch_file *file);
