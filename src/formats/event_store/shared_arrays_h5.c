#include "formats/event_store/shared_arrays.h"

#include <hdf5.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "exchange/blocks.h"

#define ROUND_BYTES CM_MIB /* of one rank, at most */
#define DEFLATE_LEVEL 2
#define METADATA_ROOM (64 * CM_KIB) /* HDF5 writes it when it likes */
#define ROOM_PER_ARRAY (2 * CM_KIB)

static const struct {
    size_t width, chunk; /* the largest chunk, in items */
    bool packed;
} kinds[] = {[CM_ARRAY_TEXT] = {1, 128 * CM_KIB, false},
             [CM_ARRAY_LENGTHS] = {4, 8 * CM_KIB, false},
             [CM_ARRAY_CODES] = {4, 64 * CM_KIB, true},
             [CM_ARRAY_NUMBERS] = {8, 64 * CM_KIB, true}};

static hid_t type_of(cm_array_kind kind)
{
    return kinds[kind].width == 1   ? H5T_NATIVE_UINT8
           : kinds[kind].width == 4 ? H5T_NATIVE_UINT32
                                    : H5T_NATIVE_INT64;
}

static bool check(const cm_shared_arrays *arrays, hid_t result, cm_error *err)
{
    if (result < 0)
        cm_error_set(err, CM_FAILED, "cannot write %s through parallel HDF5; .csv.zst needs no MPI-IO",
                     arrays->file.name);
    return cm_team_agree(arrays->file.team, err);
}

/* MPI-IO may pass over a write that fails, and HDF5 cannot close its file after one. So the room is made sure
 * of before every step. Closing gives back what is left. */
static bool reserve(cm_shared_arrays *arrays, uint64_t more, cm_error *err)
{
    arrays->bound += more;
    uint64_t wanted = arrays->bound + METADATA_ROOM;
    if (arrays->file.team->rank == 0 && cm_ok(err) && wanted > arrays->reserved) {
        if (!cm_file_reserve(arrays->file.descriptor, arrays->reserved, wanted - arrays->reserved))
            cm_error_set_system(err, "cannot write %s", arrays->file.name);
        arrays->reserved = wanted;
    }
    return cm_team_agree(arrays->file.team, err);
}

static hid_t create_file(const char *path, MPI_Comm communicator)
{
    hid_t creation = H5Pcreate(H5P_FILE_CREATE), access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_obj_track_times(creation, false);
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110); /* which has checksums for all metadata */
    H5Pset_fapl_mpio(access, communicator, MPI_INFO_NULL);
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    H5Pclose(access);
    H5Pclose(creation);
    return file;
}

bool cm_shared_arrays_open(cm_shared_arrays *arrays, cm_workspace space, const cm_options *options,
                           cm_error *err)
{
    *arrays = (cm_shared_arrays){.handle = H5I_INVALID_HID};
    if (!cm_shared_file_open(&arrays->file, space, options, err))
        return false;
    char *path = cm_shared_file_mpi_io_path(&arrays->file, err);
    if (reserve(arrays, 0, err)) {
        H5E_BEGIN_TRY
        {
            arrays->handle = create_file(path, space.team->communicator);
        }
        H5E_END_TRY;
        arrays->reserved = 0; /* creating has emptied the file */
    }
    free(path);
    return check(arrays, arrays->handle, err) && reserve(arrays, 0, err);
}

bool cm_shared_arrays_set(cm_shared_arrays *arrays, const char *name, int64_t value, cm_error *err)
{
    if (!cm_team_agree(arrays->file.team, err))
        return false;
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(arrays->handle, name, H5T_NATIVE_INT64, space, H5P_DEFAULT, H5P_DEFAULT);
    herr_t written = H5Awrite(attribute, H5T_NATIVE_INT64, &value);
    H5Aclose(attribute);
    H5Sclose(space);
    return check(arrays, written, err);
}

/* A last chunk takes the room of a whole one, so all are made about as full. */
static hsize_t chunk_of(cm_array_kind kind, hsize_t count)
{
    hsize_t chunks = (count + kinds[kind].chunk - 1) / kinds[kind].chunk;
    return count ? (count + chunks - 1) / chunks : 1;
}

static hid_t create_array(hid_t file, const char *name, cm_array_kind kind, hsize_t count)
{
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE), linking = H5Pcreate(H5P_LINK_CREATE);
    hid_t space = H5Screate_simple(1, &count, NULL);
    H5Pset_obj_track_times(creation, false);
    H5Pset_create_intermediate_group(linking, true);
    if (count) {
        H5Pset_chunk(creation, 1, &(hsize_t){chunk_of(kind, count)});
        if (kind == CM_ARRAY_LENGTHS)
            H5Pset_shuffle(creation);
        if (kinds[kind].packed)
            H5Pset_scaleoffset(creation, H5Z_SO_INT, H5Z_SO_INT_MINBITS_DEFAULT);
        else
            H5Pset_deflate(creation, DEFLATE_LEVEL);
        H5Pset_fletcher32(creation);
    }
    hid_t array = H5Dcreate2(file, name, type_of(kind), space, linking, creation, H5P_DEFAULT);
    H5Sclose(space);
    H5Pclose(linking);
    H5Pclose(creation);
    return array;
}

static herr_t write_items(hid_t array, cm_array_kind kind, hsize_t first, hsize_t count, const void *items)
{
    hid_t in_memory = H5Screate_simple(1, &count, NULL), in_file = H5Dget_space(array);
    hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    if (count)
        H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, NULL, &count, NULL);
    else
        H5Sselect_none(in_file);
    herr_t written = H5Dwrite(array, type_of(kind), in_memory, in_file, transfer, count ? items : "");
    H5Pclose(transfer);
    H5Sclose(in_file);
    H5Sclose(in_memory);
    return written;
}

/* Ranks write whole chunks, so that none is compressed twice. Measuring what they took goes through all of
 * them, so it is done only when the bound may have strayed. */
static void write_rounds(cm_shared_arrays *arrays, hid_t array, cm_array_kind kind, cm_blocks *blocks,
                         cm_error *err)
{
    const size_t width = kinds[kind].width, chunk_bytes = chunk_of(kind, blocks->total / width) * width;
    const uint64_t before = arrays->bound;
    for (uint64_t left = blocks->total, measured = before, round; left; left -= round) {
        uint64_t first = blocks->offset / width;
        cm_text items = cm_blocks_next(blocks, ROUND_BYTES / chunk_bytes * chunk_bytes, err);
        round = items.length;
        cm_team_sum(arrays->file.team, &round, 1);
        if (!reserve(arrays, round + round / 64, err) ||
            !check(arrays, write_items(array, kind, first, items.length / width, items.bytes), err))
            return;
        if (arrays->bound - measured > measured / 8)
            arrays->bound = measured = before + H5Dget_storage_size(array);
    }
}

bool cm_shared_arrays_add(cm_shared_arrays *arrays, const char *name, cm_array_kind kind,
                          const cm_buckets *buckets, uint32_t bucket, cm_error *err)
{
    uint64_t count = cm_ok(err) ? cm_buckets_size(buckets, bucket) / kinds[kind].width : 0;
    cm_team_sum(arrays->file.team, &count, 1);
    cm_blocks blocks;
    /* Creating an array fills its chunks with zeros, which take up to a bit each. */
    if (cm_blocks_open(&blocks, arrays->file.team, buckets, bucket, chunk_of(kind, count) * kinds[kind].width,
                       err) &&
        reserve(arrays, ROOM_PER_ARRAY + blocks.total / 24, err)) {
        H5E_BEGIN_TRY
        {
            hid_t array = create_array(arrays->handle, name, kind, count);
            if (check(arrays, array, err))
                write_rounds(arrays, array, kind, &blocks, err);
            check(arrays, H5Dclose(array), err);
        }
        H5E_END_TRY;
    }
    cm_blocks_free(&blocks);
    return cm_ok(err);
}

bool cm_shared_arrays_close(cm_shared_arrays *arrays, const cm_observer *observer, cm_error *err)
{
    herr_t closed = 0;
    if (arrays->handle >= 0) {
        H5E_BEGIN_TRY
        {
            closed = H5Fclose(arrays->handle);
        }
        H5E_END_TRY;
    }
    if (check(arrays, closed, err))
        arrays->file.size = (uint64_t)lseek(arrays->file.descriptor, 0, SEEK_END);
    return cm_shared_file_close(&arrays->file, observer, err);
}
