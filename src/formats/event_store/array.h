/* An HDF5 file as the store uses it: integer attributes, and arrays of integers that are read a piece at a
 * time. */
#pragma once

#include "formats/event_store/chunk.h"
#include "formats/event_store/packed.h"

#define CM_STORE_BATCH 512

typedef struct {
    const char *path;  /* for messages */
    bool library_only; /* HDF5 decodes every chunk */
    int64_t handle;    /* HDF5's; positive if open */
    /* If not 0, an array keeps only so many bytes of a chunk, and nothing of HDF5's. That is slower, and for
     * reading many side by side. */
    size_t window;
    cm_chunk_coder coder;
} cm_array_file;

/* Not collective. Set the first two members before. */
bool cm_array_file_open(cm_array_file *file, const char *location, cm_error *err);
void cm_array_file_close(cm_array_file *file);

/* False if there is no such attribute. */
bool cm_array_file_attribute(const cm_array_file *file, const char *name, int64_t *value);

/* Fails, saying so. `problem` follows the name of the `part` in the message. */
bool cm_array_file_damaged(const cm_array_file *file, const char *part, const char *problem, cm_error *err);

/* Zeroed is closed. */
typedef struct {
    cm_array_file *file;
    char name[48];
    uint64_t count;

    int64_t handle;
    size_t size, chunk; /* the bytes of an item, and the items of a chunk */
    bool checked; /* its filters are among those of formats/event_store/chunk.h, and end with the checksum */
    bool scaled;  /* they start with scale-offset */
    unsigned deflate_bit; /* which a chunk's mask has if it skips deflate; 0 without that filter */
    uint64_t first, held;
    cm_buffer bytes;  /* of the `held` items from `first` on */
    cm_packed packed; /* unless its bits are NULL, those bytes are still packed */
} cm_array;

/* Close it also after a failure. */
bool cm_array_open(cm_array *array, cm_array_file *file, const char *group, const char *name, cm_error *err);
void cm_array_close(cm_array *array);

/* Both check that the array has these items. The second is for an array of bytes, and appends. */
bool cm_array_numbers(cm_array *array, uint64_t first, size_t count, int64_t *numbers, cm_error *err);
bool cm_array_bytes(cm_array *array, uint64_t first, uint64_t count, cm_buffer *bytes, cm_error *err);

/* Reads up to CM_STORE_BATCH numbers, which must be below `limit`. */
bool cm_array_codes(cm_array *array, uint64_t first, size_t count, uint64_t limit, uint32_t *codes,
                    cm_error *err);

bool cm_array_check_count(const cm_array *array, uint64_t least, uint64_t most, cm_error *err);
