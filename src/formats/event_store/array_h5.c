#include "formats/event_store/array.h"

#include <stdio.h>

#include "formats/event_store/settings_h5.h"

#define LARGEST_CHUNK (256 * CM_KIB) /* in items; another tool may have chosen a larger one, or none */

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

bool cm_array_file_open(cm_array_file *file, const char *location, cm_error *err)
{
    hid_t access = cm_store_access_list();
    /* The usual driver resolves links, and so fails for a copy that has no name but its descriptor's. */
    if (cm_text_starts_with(cm_text_of(location), "/proc/self/fd/"))
        H5Pset_fapl_stdio(access);
    QUIETLY(file->handle = H5Fopen(location, H5F_ACC_RDONLY, access));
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
    cm_chunk_coder_free(&file->coder);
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

/* As casemill sets it: for integers, in the fewest bits, and with a fill value of 0. */
static bool starts_with_scale_offset(hid_t creation, hid_t type)
{
    enum { SCALE_TYPE, SCALE_FACTOR, HAS_FILL = 7, FILL, SETTINGS = FILL + 2 };
    unsigned settings[SETTINGS] = {0};
    return (H5Tequal(type, H5T_STD_U32LE) > 0 || H5Tequal(type, H5T_STD_I64LE) > 0) &&
           H5Pget_filter2(creation, 0, NULL, &(size_t){SETTINGS}, settings, 0, NULL, NULL) ==
               H5Z_FILTER_SCALEOFFSET &&
           settings[SCALE_TYPE] == H5Z_SO_INT && settings[SCALE_FACTOR] == H5Z_SO_INT_MINBITS_DEFAULT &&
           settings[HAS_FILL] && !settings[FILL] && !settings[FILL + 1];
}

static bool filter_is(hid_t creation, unsigned place, H5Z_filter_t filter)
{
    return H5Pget_filter2(creation, place, NULL, NULL, NULL, 0, NULL, NULL) == filter;
}

static void examine_filters(cm_array *array, hid_t creation, hid_t type)
{
    array->scaled = starts_with_scale_offset(creation, type);
    unsigned place = array->scaled;
    if (filter_is(creation, place, H5Z_FILTER_DEFLATE))
        array->deflate_bit = 1U << place++;
    array->checked = place && filter_is(creation, place, H5Z_FILTER_FLETCHER32) &&
                     H5Pget_nfilters(creation) == (int)place + 1;
}

static hid_t handle_of(cm_array *array)
{
    if (array->handle <= 0)
        array->handle = H5Dopen2(array->file->handle, array->name, H5P_DEFAULT);
    return array->handle;
}

static void release_handle(cm_array *array)
{
    if (array->handle > 0)
        H5Dclose(array->handle);
    array->handle = 0;
}

static bool examine(cm_array *array)
{
    hid_t space = H5Dget_space(handle_of(array)), type = H5Dget_type(array->handle);
    hid_t creation = H5Dget_create_plist(array->handle);
    hsize_t count = 0, chunk = 0;
    bool sound = H5Tget_class(type) == H5T_INTEGER && H5Sget_simple_extent_ndims(space) == 1 &&
                 H5Sget_simple_extent_dims(space, &count, NULL) == 1;
    bool chunked = H5Pget_chunk(creation, 1, &chunk) == 1 && chunk <= LARGEST_CHUNK;
    array->count = count;
    array->size = H5Tget_size(type);
    array->chunk = chunked ? chunk : LARGEST_CHUNK;
    if (chunked)
        examine_filters(array, creation, type);
    H5Pclose(creation);
    H5Tclose(type);
    H5Sclose(space);
    release_handle(array);
    return sound;
}

bool cm_array_open(cm_array *array, cm_array_file *file, const char *group, const char *name, cm_error *err)
{
    *array = (cm_array){.file = file};
    snprintf(array->name, sizeof array->name, "/%s/%s", group, name);
    bool sound;
    QUIETLY(sound = examine(array));
    return sound || cm_array_file_damaged(file, array->name, "is missing, or is no list of integers", err);
}

void cm_array_close(cm_array *array)
{
    release_handle(array);
    cm_buffer_free(&array->bytes);
    *array = (cm_array){0};
}

/* Reads a chunk as it is stored, and undoes all filters but scale-offset. Unlike HDF5, this refuses one that
 * is missing, and one of zeros, whose checksum is zero too. */
static bool read_checked(cm_array *array, hsize_t first, cm_error *err)
{
    cm_chunk_coder *coder = &array->file->coder;
    hsize_t size = 0;
    uint32_t skipped = 0;
    coder->chunk.length = 0;
    if (H5Dget_chunk_storage_size(handle_of(array), &first, &size) < 0 || size > CM_LARGEST_CHUNK ||
        !cm_buffer_reserve(&coder->chunk, size, err))
        return false;
#if H5_VERSION_GE(2, 0, 0)
    herr_t read =
        H5Dread_chunk2(array->handle, H5P_DEFAULT, &first, &skipped, coder->chunk.bytes, &(size_t){size});
#else
    herr_t read = H5Dread_chunk(array->handle, H5P_DEFAULT, &first, &skipped, coder->chunk.bytes);
#endif
    coder->chunk.length = size;
    coder->deflated = array->deflate_bit & ~skipped;
    return read >= 0 && !(skipped & ~array->deflate_bit) &&
           cm_chunk_decode(coder, array->chunk * array->size + CM_KIB, err);
}

static bool read_by_library(cm_array *array, hsize_t first, hsize_t count, bool as_bytes, cm_error *err)
{
    cm_buffer *chunk = &array->file->coder.chunk;
    chunk->length = 0;
    if (!cm_buffer_reserve(chunk, count * (as_bytes ? 1 : sizeof(int64_t)), err))
        return false;
    hid_t in_memory = H5Screate_simple(1, &count, NULL), in_file = H5Dget_space(handle_of(array));
    H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, NULL, &count, NULL);
    herr_t read = H5Dread(array->handle, as_bytes ? H5T_NATIVE_UINT8 : H5T_NATIVE_INT64, in_memory, in_file,
                          H5P_DEFAULT, chunk->bytes);
    H5Sclose(in_file);
    H5Sclose(in_memory);
    return read >= 0;
}

/* Whether a checked chunk is of use as it is. Sets `packed` if it is packed. */
static bool is_ready(cm_array *array, bool as_bytes)
{
    const cm_text chunk = cm_buffer_text(&array->file->coder.chunk);
    if (array->file->library_only || as_bytes == array->scaled)
        return false;
    return as_bytes ? array->size == 1 && chunk.length == array->chunk
                    : cm_packed_open(&array->packed, chunk, array->chunk, array->size);
}

/* Keeps the chunk's items from `item` on, or from just before: eight of any width fill whole bytes. */
static bool keep_items(cm_array *array, const char *bits, size_t width, uint64_t item, size_t count,
                       cm_error *err)
{
    const size_t skipped = item % array->chunk / 8 * 8, window = array->file->window;
    array->first = item - item % array->chunk + skipped;
    array->held = window ? CM_MIN(count - skipped, window / width * 8) : count - skipped;
    array->bytes.length = 0;
    return cm_buffer_append(&array->bytes, bits + skipped / 8 * width, (array->held * width + 7) / 8, err);
}

static bool load(cm_array *array, uint64_t item, bool as_bytes, cm_error *err)
{
    const uint64_t first = item - item % array->chunk, count = CM_MIN(array->chunk, array->count - first);
    if (array->checked && !read_checked(array, first, err))
        return false;
    const bool ready = array->checked && is_ready(array, as_bytes), packed = ready && !as_bytes;
    if ((!ready && !read_by_library(array, first, count, as_bytes, err)) ||
        !keep_items(array, packed ? array->packed.bits : array->file->coder.chunk.bytes,
                    packed     ? array->packed.width
                    : as_bytes ? 8
                               : 64,
                    item, count, err))
        return false;
    array->packed.bits = packed ? array->bytes.bytes : NULL;
    if (array->file->window)
        release_handle(array);
    return true;
}

/* Loads the chunk that has an item, and returns how many of the `wanted` from there on it has; 0 on failure.
 */
static size_t hold(cm_array *array, uint64_t item, uint64_t wanted, bool as_bytes, cm_error *err)
{
    if (item > array->count || wanted > array->count - item)
        return cm_array_file_damaged(array->file, array->name, "is too short", err);
    if (item - array->first >= array->held) {
        bool loaded;
        QUIETLY(loaded = load(array, item, as_bytes, err));
        if (!loaded) {
            array->held = 0;
            return cm_array_file_damaged(array->file, array->name, "fails its checksum, or cannot be read",
                                         err);
        }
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
