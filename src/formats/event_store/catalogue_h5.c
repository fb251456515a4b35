#include "formats/event_store/catalogue.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "formats/event_store/driver_h5.h"
#include "formats/event_store/settings_h5.h"

/* In a chunk's mask of skipped filters: the second, which for numbers is deflate. */
#define SKIPS_DEFLATE 2

typedef struct {
    hid_t file;
    cm_spool_reader entries;
    const void *any_chunk; /* HDF5 wants bytes to hand to the driver */
    cm_error *err;
} catalogue;

static bool add_attribute(const catalogue *c, const cm_catalogue_entry *entry)
{
    hid_t space = H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(c->file, entry->name, H5T_STD_I64LE, space, H5P_DEFAULT, H5P_DEFAULT);
    herr_t written = H5Awrite(attribute, H5T_NATIVE_INT64, &entry->value);
    H5Aclose(attribute);
    H5Sclose(space);
    return written >= 0;
}

static hid_t create_array(hid_t file, const cm_catalogue_entry *entry)
{
    const hid_t types[] = {
        [CM_ARRAY_TEXT] = H5T_STD_U8LE, [CM_ARRAY_CODES] = H5T_STD_U32LE, [CM_ARRAY_NUMBERS] = H5T_STD_I64LE};
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE), linking = H5Pcreate(H5P_LINK_CREATE);
    hid_t space = H5Screate_simple(1, &(hsize_t){(hsize_t)entry->value}, NULL);
    H5Pset_obj_track_times(creation, false);
    H5Pset_create_intermediate_group(linking, true);
    if (entry->value) {
        H5Pset_chunk(creation, 1, &(hsize_t){entry->chunk});
        if (entry->kind != CM_ARRAY_TEXT)
            H5Pset_scaleoffset(creation, H5Z_SO_INT, H5Z_SO_INT_MINBITS_DEFAULT);
        H5Pset_deflate(creation, 1);
        H5Pset_fletcher32(creation);
    }
    hid_t array = H5Dcreate2(file, entry->name, types[entry->kind], space, linking, creation, H5P_DEFAULT);
    H5Sclose(space);
    H5Pclose(linking);
    H5Pclose(creation);
    return array;
}

static bool add_array(catalogue *c, const cm_catalogue_entry *entry)
{
    const hid_t array = create_array(c->file, entry);
    bool added = array >= 0;
    cm_catalogue_chunk chunk;
    for (hsize_t first = 0; added && first < (hsize_t)entry->value; first += entry->chunk)
        added = cm_spool_next(&c->entries, &chunk, sizeof chunk, c->err) &&
                H5Dwrite_chunk(array, H5P_DEFAULT, chunk.deflated ? 0 : SKIPS_DEFLATE, &first, chunk.size,
                               c->any_chunk) >= 0;
    return H5Dclose(array) >= 0 && added;
}

static bool write_records(catalogue *c, const char *path, cm_placed_file *placed)
{
    hid_t creation = H5Pcreate(H5P_FILE_CREATE), access = cm_store_access_list();
    H5Pset_obj_track_times(creation, false);
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110); /* which has checksums for all records */
    const hid_t driver = cm_placed_file_drive(placed, access);
    c->file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    bool written = c->file >= 0;
    for (cm_catalogue_entry entry;
         written && cm_ok(c->err) && cm_spool_next(&c->entries, &entry, sizeof entry, c->err);)
        written = entry.chunk ? add_array(c, &entry) : add_attribute(c, &entry);
    written &= H5Fclose(c->file) >= 0;
    H5Pclose(access);
    H5Pclose(creation);
    H5FDunregister(driver);
    return written;
}

bool cm_catalogue_write(const cm_spool *entries, const char *path, const char *name, uint64_t *size,
                        cm_error *err)
{
    cm_placed_file placed = {open(path, O_RDWR | O_CLOEXEC), name, CM_CATALOGUE_HEAD, *size, err};
    if (placed.descriptor < 0)
        return cm_fail_system(err, "cannot write %s", name);
    void *any_chunk = cm_allocate(CM_LARGEST_CHUNK, 1, err);
    catalogue c = {.entries = {.spool = entries}, .any_chunk = any_chunk, .err = err};
    bool written;
    QUIETLY(written = any_chunk && write_records(&c, path, &placed));
    if (!written || placed.next_chunk != *size)
        cm_error_set(err, CM_FAILED, "cannot write %s through this HDF5 library; .parquet needs none", name);
    /* HDF5 need not fill the last record that it has asked room for. */
    if (ftruncate(placed.descriptor, (off_t)placed.end) != 0 || close(placed.descriptor) != 0)
        cm_error_set_system(err, "cannot write %s", name);
    *size = placed.end;
    cm_spool_reader_free(&c.entries);
    free(any_chunk);
    return cm_ok(err);
}
