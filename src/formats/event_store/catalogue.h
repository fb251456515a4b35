/* HDF5's records for a file whose chunks are already written. Not collective. */
#pragma once

#include "formats/event_store/chunk.h"
#include "spill/spool.h"

/* The bytes that are left free for HDF5 at the start of the file. */
#define CM_CATALOGUE_HEAD 128

/* An attribute of the file, or an array, which a cm_catalogue_chunk for each of its chunks follows. */
typedef struct {
    char name[48];
    int64_t value;  /* of an array, its number of items */
    uint32_t chunk; /* in items; 0 for an attribute */
    uint32_t kind;  /* cm_array_kind */
} cm_catalogue_entry;

typedef struct {
    uint32_t size, deflated;
} cm_catalogue_chunk;

/* The chunks fill the file from its head to *size, in the order of the entries. The records go after them,
 * and *size grows. `name` is what an error calls the file. */
bool cm_catalogue_write(const cm_spool *entries, const char *path, const char *name, uint64_t *size,
                        cm_error *err);
