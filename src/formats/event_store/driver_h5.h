/* A file driver for HDF5 that takes chunks as written. HDF5 asks it for room for each, and is told where the
 * chunk already lies. So only HDF5's own records go through the library, and through one rank. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

typedef struct {
    int descriptor;
    const char *name;
    uint64_t next_chunk; /* where the next one lies. The superblock must fit before the first */
    uint64_t end;        /* of the file, where further records go */
    cm_error *err;       /* gets what fails, since HDF5 could not close its file after hearing of it */
} cm_placed_file;

/* Registers the driver, and sets it in a list of access properties. Borrows the file. Release the result with
 * H5FDunregister once the file and the list are closed. */
hid_t cm_placed_file_drive(cm_placed_file *file, hid_t access);
