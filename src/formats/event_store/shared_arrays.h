/* One HDF5 file of compressed arrays, which all ranks write. It appears whole or not at all.
 *
 * Each rank encodes its own chunks and writes them as into any shared file. Rank 0 learns only their sizes,
 * and adds HDF5's records at the end. Parallel HDF5 would run the filters itself, which takes ten times as
 * long. Every call is collective, and may be entered with an error. */
#pragma once

#include "files/shared_file.h"
#include "formats/event_store/chunk.h"
#include "spill/buckets.h"

typedef struct {
    cm_shared_file file;
    size_t largest_chunk;
    cm_chunk_coder coder;
    cm_spool entries; /* of the catalogue: on rank 0 all so far, elsewhere those of this array */
} cm_shared_arrays;

/* The file is options->output. Always end with cm_shared_arrays_close. */
bool cm_shared_arrays_open(cm_shared_arrays *arrays, cm_workspace space, const cm_options *options,
                           size_t columns, cm_error *err);

/* Sets an attribute of the file. The value is the same on every rank. */
bool cm_shared_arrays_set(cm_shared_arrays *arrays, const char *name, int64_t value, cm_error *err);

/* Writes the items in all ranks' buckets, in rank order, as the array `name` ("events/start"). */
bool cm_shared_arrays_add(cm_shared_arrays *arrays, const char *name, cm_array_kind kind,
                          const cm_buckets *buckets, uint32_t bucket, cm_error *err);

/* As cm_shared_file_close. Afterwards only `file.size` is of use. */
bool cm_shared_arrays_close(cm_shared_arrays *arrays, const cm_observer *observer, cm_error *err);
