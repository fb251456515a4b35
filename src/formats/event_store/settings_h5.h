/* How the store uses HDF5, in reading and in writing. */
#pragma once

#include <hdf5.h>

#include "base/bits.h"

/* HDF5 prints its failures, unless they happen inside this. */
#define QUIETLY(statement) \
    H5E_BEGIN_TRY          \
    {                      \
        statement;         \
    }                      \
    H5E_END_TRY

/* Release the list with H5Pclose. */
static inline hid_t cm_store_access_list(void)
{
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true); /* Lustre may have no locks */
    H5Pset_cache(access, 0, 0, 0, 0);         /* each array keeps its own chunk */
    /* The cache of records counts their size on disk, and they take some twenty times that in memory. */
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    H5Pget_mdc_config(access, &cache);
    cache.initial_size = cache.min_size = cache.max_size = 128 * CM_KIB;
    H5Pset_mdc_config(access, &cache);
    return access;
}
