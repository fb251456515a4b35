#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

bool cm_file_read(int descriptor, const char *name, void *bytes, size_t size, uint64_t offset, cm_error *err)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0)
            return cm_fail(
                err, "%s became shorter while it was being read; run again when nothing changes it", name);
        if (got < 0 && errno != EINTR)
            return cm_fail_system(err, "cannot read %s", name);
        done += (size_t)CM_MAX(got, 0);
    }
    return true;
}

bool cm_file_write(int descriptor, const char *name, const void *bytes, size_t size, uint64_t offset,
                   cm_error *err)
{
    return cm_file_write_pieces(descriptor, name, &(struct iovec){(void *)bytes, size}, size > 0, offset,
                                err);
}

/* Not posix_fallocate, which makes up for a missing fallocate by writing zeros, over what other ranks
 * write. */
bool cm_file_reserve(int descriptor, uint64_t offset, uint64_t size)
{
    while (fallocate(descriptor, 0, (off_t)offset, (off_t)size) != 0) {
        if (errno == EINTR)
            continue;
        if (errno != EOPNOTSUPP && errno != ENOSYS)
            return false;
        struct statvfs disk;
        bool knows_its_size = fstatvfs(descriptor, &disk) == 0 && disk.f_blocks;
        errno = ENOSPC;
        return !knows_its_size || (uint64_t)disk.f_bavail * disk.f_frsize >= size;
    }
    return true;
}

bool cm_file_sync(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL || errno == EOPNOTSUPP || errno == ENOSYS;
}

bool cm_file_write_pieces(int descriptor, const char *name, struct iovec *pieces, size_t count,
                          uint64_t offset, cm_error *err)
{
    while (count) {
        ssize_t put = pwritev(descriptor, pieces, (int)count, (off_t)offset);
        if (put < 0 && errno != EINTR)
            return cm_fail_system(err, "cannot write %s", name);
        size_t done = (size_t)CM_MAX(put, 0);
        offset += done;
        for (; count && done >= pieces->iov_len; count--)
            done -= pieces++->iov_len;
        if (count)
            *pieces = (struct iovec){(char *)pieces->iov_base + done, pieces->iov_len - done};
    }
    return true;
}
