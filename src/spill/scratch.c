#include "spill/scratch.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"

typedef struct {
    char text[PATH_MAX + 64];
} label;

static label label_of(const cm_scratch_file *file)
{
    label name;
    snprintf(name.text, sizeof name.text, "a scratch file in %s (--scratch)", file->scratch->folder);
    return name;
}

/* Not O_TMPFILE, which network file systems lack. */
static bool create(cm_scratch_file *file, cm_error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/casemill-XXXXXX", file->scratch->folder);
    file->descriptor = mkostemp(path, O_CLOEXEC);
    if (file->descriptor < 0)
        return cm_fail_system(err, "cannot create %s", label_of(file).text);
    unlink(path);
    file->is_open = true;
    return true;
}

bool cm_scratch_append(cm_scratch_file *file, const void *bytes, size_t size, cm_error *err)
{
    return cm_scratch_append_pages(file, &(char *){(char *)bytes}, size, size, err);
}

bool cm_scratch_append_pages(cm_scratch_file *file, char *const *pages, size_t page_size, size_t size,
                             cm_error *err)
{
    if (!file->is_open && !create(file, err))
        return false;
    while (size) {
        struct iovec pieces[128];
        size_t count = 0, length = 0;
        for (; count < CM_COUNT_OF(pieces) && length < size; length += pieces[count++].iov_len)
            pieces[count] = (struct iovec){*pages++, CM_MIN(page_size, size - length)};
        if (!cm_file_write_pieces(file->descriptor, label_of(file).text, pieces, count, file->size, err))
            return false;
        file->size += length;
        file->scratch->spilled_bytes += length;
        size -= length;
    }
    return true;
}

bool cm_scratch_read(const cm_scratch_file *file, void *bytes, size_t size, uint64_t offset, cm_error *err)
{
    return cm_file_read(file->descriptor, "a scratch file", bytes, size, offset, err);
}

void cm_scratch_close(cm_scratch_file *file)
{
    if (file->is_open)
        close(file->descriptor);
    *file = (cm_scratch_file){.scratch = file->scratch};
}

bool cm_scratch_check(cm_scratch *scratch, cm_error *err)
{
    cm_scratch_file probe = {.scratch = scratch};
    bool usable = create(&probe, err);
    cm_scratch_close(&probe);
    return usable;
}

bool cm_scratch_is_memory(const cm_scratch *scratch)
{
    struct statfs system;
    return statfs(scratch->folder, &system) == 0 &&
           (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}
