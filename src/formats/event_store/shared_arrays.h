/* One HDF5 file of compressed arrays, which all ranks write through MPI-IO. It appears whole or not at all.
 * Every call is collective, and may be entered with an error. */
#pragma once

#include "files/shared_file.h"
#include "spill/buckets.h"

typedef enum {
    CM_ARRAY_TEXT,    /* uint8_t, deflated */
    CM_ARRAY_LENGTHS, /* uint32_t, deflated */
    CM_ARRAY_CODES,   /* uint32_t, cut to the bits in use, which is far quicker to read */
    CM_ARRAY_NUMBERS, /* int64_t, likewise */
} cm_array_kind;

typedef struct {
    cm_shared_file file;
    int64_t handle;    /* HDF5's, or negative */
    uint64_t bound;    /* the file is no larger */
    uint64_t reserved; /* on rank 0: bytes of the disk */
} cm_shared_arrays;

/* The file is options->output. Always end with cm_shared_arrays_close. */
bool cm_shared_arrays_open(cm_shared_arrays *arrays, cm_workspace space, const cm_options *options,
                           cm_error *err);

/* Sets an attribute of the file. The value is the same on every rank. */
bool cm_shared_arrays_set(cm_shared_arrays *arrays, const char *name, int64_t value, cm_error *err);

/* Writes the items in all ranks' buckets, in rank order, as the array `name` ("events/start"). */
bool cm_shared_arrays_add(cm_shared_arrays *arrays, const char *name, cm_array_kind kind,
                          const cm_buckets *buckets, uint32_t bucket, cm_error *err);

/* As cm_shared_file_close. Afterwards only `file.size` is of use. */
bool cm_shared_arrays_close(cm_shared_arrays *arrays, const cm_observer *observer, cm_error *err);
