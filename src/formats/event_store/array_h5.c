#include "formats/event_store/array.h"

#include <hdf5.h>
#include <stdio.h>

#define LARGEST_CHUNK (256 * CM_KIB) /* in items; another tool may have chosen a larger one, or none */

/* HDF5 prints its failures, unless they happen inside this. */
#define QUIETLY(statement) \
    H5E_BEGIN_TRY          \
    {                      \
        statement;         \
    }                      \
    H5E_END_TRY

/* After a wrong checksum HDF5 may fail to free its records, and would list them when it shuts down. */
static void keep_quiet(void)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

bool cm_array_file_damaged(const cm_array_file *file, const char *part, const char *problem, cm_error *err)
{
    keep_quiet();
    return cm_fail(err, "%s is damaged: %s %s; copy it again, or convert the log again", file->path, part,
                   problem);
}

bool cm_array_file_open(cm_array_file *file, cm_error *err)
{
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(access, false, true); /* Lustre may have no locks */
    H5Pset_cache(access, 0, 0, 0, 0);         /* each array keeps its own chunk */
    QUIETLY(file->handle = H5Fopen(file->path, H5F_ACC_RDONLY, access));
    H5Pclose(access);
    return file->handle > 0 ||
           cm_array_file_damaged(file, "HDF5", "cannot open it, so it may be cut off or open for writing",
                                 err);
}

void cm_array_file_close(cm_array_file *file)
{
    if (file->handle > 0) {
        QUIETLY(H5Fclose(file->handle));
    }
    file->handle = 0;
}

static bool read_attribute(hid_t file, const char *name, int64_t *value)
{
    hid_t attribute = H5Aopen(file, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    bool read = H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, H5T_NATIVE_INT64, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return read;
}

bool cm_array_file_attribute(const cm_array_file *file, const char *name, int64_t *value)
{
    bool read;
    QUIETLY(read = read_attribute(file->handle, name, value));
    if (!read)
        keep_quiet();
    return read;
}

static bool has_packing_filters(const cm_array *array, hid_t creation, hid_t type)
{
    enum { SCALE_TYPE, SCALE_FACTOR, HAS_FILL = 7, FILL, SETTINGS = FILL + 2 };
    unsigned settings[SETTINGS] = {0};
    return (H5Tequal(type, H5T_STD_U32LE) > 0 || H5Tequal(type, H5T_STD_I64LE) > 0) &&
           H5Pget_nfilters(creation) == 2 &&
           H5Pget_filter2(creation, 0, NULL, &(size_t){SETTINGS}, settings, 0, NULL, NULL) ==
               H5Z_FILTER_SCALEOFFSET &&
           H5Pget_filter2(creation, 1, NULL, NULL, NULL, 0, NULL, NULL) == H5Z_FILTER_FLETCHER32 &&
           settings[SCALE_TYPE] == H5Z_SO_INT && settings[SCALE_FACTOR] == H5Z_SO_INT_MINBITS_DEFAULT &&
           settings[HAS_FILL] && !settings[FILL] && !settings[FILL + 1] && !array->file->library_only;
}

static bool examine(cm_array *array)
{
    array->handle = H5Dopen2(array->file->handle, array->name, H5P_DEFAULT);
    hid_t space = H5Dget_space(array->handle), type = H5Dget_type(array->handle);
    hid_t creation = H5Dget_create_plist(array->handle);
    hsize_t count = 0, chunk = 0;
    bool sound = H5Tget_class(type) == H5T_INTEGER && H5Sget_simple_extent_ndims(space) == 1 &&
                 H5Sget_simple_extent_dims(space, &count, NULL) == 1;
    bool chunked = H5Pget_chunk(creation, 1, &chunk) == 1 && chunk <= LARGEST_CHUNK;
    array->count = count;
    array->size = H5Tget_size(type);
    array->chunk = chunked ? chunk : LARGEST_CHUNK;
    array->packable = chunked && has_packing_filters(array, creation, type);
    H5Pclose(creation);
    H5Tclose(type);
    H5Sclose(space);
    return sound;
}

bool cm_array_open(cm_array *array, const cm_array_file *file, const char *group, const char *name,
                   cm_error *err)
{
    *array = (cm_array){.file = file};
    snprintf(array->name, sizeof array->name, "/%s/%s", group, name);
    bool sound;
    QUIETLY(sound = examine(array));
    return sound || cm_array_file_damaged(file, array->name, "is missing, or is no list of integers", err);
}

void cm_array_close(cm_array *array)
{
    if (array->handle > 0)
        H5Dclose(array->handle);
    cm_buffer_free(&array->bytes);
    *array = (cm_array){0};
}

/* Reads a chunk as it is stored. False also if a filter was skipped when it was written. */
static bool read_raw_chunk(hid_t dataset, hsize_t first, void *bytes, hsize_t size)
{
    uint32_t skipped_filters = 0;
#if H5_VERSION_GE(2, 0, 0)
    herr_t read = H5Dread_chunk2(dataset, H5P_DEFAULT, &first, &skipped_filters, bytes, &(size_t){size});
#else
    (void)size;
    herr_t read = H5Dread_chunk(dataset, H5P_DEFAULT, &first, &skipped_filters, bytes);
#endif
    return read >= 0 && !skipped_filters;
}

static bool load_packed(cm_array *array, cm_error *err)
{
    hsize_t first = array->first, size = 0;
    return array->packable && H5Dget_chunk_storage_size(array->handle, &first, &size) >= 0 &&
           size <= 2 * LARGEST_CHUNK * sizeof(int64_t) && cm_buffer_reserve(&array->bytes, size, err) &&
           read_raw_chunk(array->handle, first, array->bytes.bytes, size) &&
           cm_packed_open(&array->packed, (cm_text){array->bytes.bytes, size}, array->chunk, array->size);
}

static bool load_by_library(cm_array *array, hsize_t count, bool as_bytes, cm_error *err)
{
    array->packed.bits = NULL;
    if (!cm_buffer_reserve(&array->bytes, count * (as_bytes ? 1 : sizeof(int64_t)), err))
        return false;
    hid_t in_memory = H5Screate_simple(1, &count, NULL), in_file = H5Dget_space(array->handle);
    H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &(hsize_t){array->first}, NULL, &count, NULL);
    herr_t read = H5Dread(array->handle, as_bytes ? H5T_NATIVE_UINT8 : H5T_NATIVE_INT64, in_memory, in_file,
                          H5P_DEFAULT, array->bytes.bytes);
    H5Sclose(in_file);
    H5Sclose(in_memory);
    return read >= 0;
}

/* Loads the chunk that has an item, and returns how many of the `wanted` from there on it has; 0
 * on failure. */
static size_t hold(cm_array *array, uint64_t item, uint64_t wanted, bool as_bytes, cm_error *err)
{
    if (item > array->count || wanted > array->count - item)
        return cm_array_file_damaged(array->file, array->name, "is too short", err);
    if (item - array->first >= array->held) {
        array->first = item - item % array->chunk;
        size_t count = CM_MIN(array->chunk, array->count - array->first);
        bool loaded;
        QUIETLY(loaded =
                    (!as_bytes && load_packed(array, err)) || load_by_library(array, count, as_bytes, err));
        array->held = loaded ? count : 0;
        if (!loaded)
            return cm_array_file_damaged(array->file, array->name, "fails its checksum, or cannot be read",
                                         err);
    }
    return CM_MIN(wanted, array->first + array->held - item);
}

bool cm_array_numbers(cm_array *array, uint64_t first, size_t count, int64_t *numbers, cm_error *err)
{
    for (size_t some; count; first += some, numbers += some, count -= some) {
        if (!(some = hold(array, first, count, false, err)))
            return false;
        if (array->packed.bits)
            cm_packed_read(&array->packed, first - array->first, some, numbers);
        else
            memcpy(numbers, array->bytes.bytes + (first - array->first) * sizeof *numbers,
                   some * sizeof *numbers);
    }
    return true;
}

bool cm_array_bytes(cm_array *array, uint64_t first, uint64_t count, cm_buffer *bytes, cm_error *err)
{
    for (size_t some; count; first += some, count -= some)
        if (!(some = hold(array, first, count, true, err)) ||
            !cm_buffer_append(bytes, array->bytes.bytes + (first - array->first), some, err))
            return false;
    return true;
}
