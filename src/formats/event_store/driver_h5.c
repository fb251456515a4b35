#include "formats/event_store/driver_h5.h"

#include <stdlib.h>

#include "base/file.h"

typedef struct {
    H5FD_t base;
    cm_placed_file *file;
    haddr_t allocated; /* the end of what HDF5 has been given, which is 0 in a new file */
} driver;

static H5FD_t *open_file(const char *name, unsigned flags, hid_t access, haddr_t most)
{
    (void)name, (void)flags, (void)most;
    driver *d = calloc(1, sizeof *d);
    if (d)
        d->file = *(cm_placed_file *const *)H5Pget_driver_info(access);
    return (H5FD_t *)d;
}

static herr_t close_file(H5FD_t *base)
{
    free(base);
    return 0;
}

static haddr_t allocate(H5FD_t *base, H5FD_mem_t type, hid_t transfer, hsize_t size)
{
    (void)transfer;
    driver *d = (driver *)base;
    uint64_t superblock = 0, *next = type == H5FD_MEM_DRAW ? &d->file->next_chunk
                                     : d->allocated        ? &d->file->end
                                                           : &superblock;
    *next += size;
    d->allocated = d->file->end;
    return superblock > d->file->next_chunk ? HADDR_UNDEF : *next - size;
}

static haddr_t get_end(const H5FD_t *base, H5FD_mem_t type)
{
    (void)type;
    return ((const driver *)base)->allocated;
}

/* HDF5 does this to grow or drop its last record. */
static herr_t set_end(H5FD_t *base, H5FD_mem_t type, haddr_t end)
{
    (void)type;
    driver *d = (driver *)base;
    if (d->allocated)
        d->allocated = d->file->end = end;
    return 0;
}

static herr_t read_bytes(H5FD_t *base, H5FD_mem_t type, hid_t transfer, haddr_t offset, size_t size,
                         void *bytes)
{
    (void)type, (void)transfer;
    const cm_placed_file *file = ((driver *)base)->file;
    return cm_file_read(file->descriptor, file->name, bytes, size, offset, file->err) ? 0 : -1;
}

static herr_t write_bytes(H5FD_t *base, H5FD_mem_t type, hid_t transfer, haddr_t offset, size_t size,
                          const void *bytes)
{
    (void)transfer;
    const cm_placed_file *file = ((driver *)base)->file;
    if (type == H5FD_MEM_DRAW)
        return offset + size == file->next_chunk ? 0 : -1;
    cm_file_write(file->descriptor, file->name, bytes, size, offset, file->err);
    return 0;
}

hid_t cm_placed_file_drive(cm_placed_file *file, hid_t access)
{
    static const H5FD_class_t functions = {
#ifdef H5FD_CLASS_VERSION
        .version = H5FD_CLASS_VERSION,
        .value = H5_VFD_RESERVED, /* the first number that is free for private use */
#endif
        .name = "casemill",
        .maxaddr = INT64_MAX,
        .fc_degree = H5F_CLOSE_STRONG,
        .fapl_size = sizeof(cm_placed_file *),
        .open = open_file,
        .close = close_file,
        .alloc = allocate,
        .get_eoa = get_end,
        .set_eoa = set_end,
        .get_eof = get_end,
        .read = read_bytes,
        .write = write_bytes,
        .fl_map = H5FD_FLMAP_DICHOTOMY};
    const hid_t id = H5FDregister(&functions);
    H5Pset_driver(access, id, &file);
    return id;
}
