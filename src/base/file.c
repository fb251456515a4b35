#include "base/file.h"

#include <errno.h>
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
