#include "files/tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdalign.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"

static bool make_parents(const char *path, bool syncs)
{
    char *folder = strdup(path);
    bool made = folder != NULL;
    for (char *slash = folder; made && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        made = access(folder, F_OK) == 0 ||
               (mkdir(folder, 0777) == 0 ? !syncs || cm_sync_name(folder) : errno == EEXIST);
    }
    free(folder);
    return made;
}

bool cm_make_parents(const char *path)
{
    return make_parents(path, true);
}

bool cm_make_parents_unsynced(const char *path)
{
    return make_parents(path, false);
}

/* readdir and nftw allocate, which a signal handler must not. */
static void remove_entry(int parent, const char *name)
{
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || unlinkat(parent, name, 0) == 0)
        return;
    int folder = openat(parent, name, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    alignas(struct dirent64) char entries[2048];
    for (long size; (size = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0;)
        for (long at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            remove_entry(folder, entry->d_name);
            at += entry->d_reclen;
        }
    close(folder);
    unlinkat(parent, name, AT_REMOVEDIR);
}

void cm_remove_tree(const char *path)
{
    remove_entry(AT_FDCWD, path);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

FTS *cm_walk_tree(const char *path)
{
    return fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, by_name);
}

static bool start_writing(int descriptor)
{
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    return true;
}

/* What may be written but not read, as a drop folder, cannot be synced. */
static bool with_open(const char *path, bool (*action)(int descriptor))
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno == EACCES;
    int failure = action(descriptor) ? 0 : errno;
    close(descriptor);
    errno = failure;
    return !failure;
}

static bool with_each_open(const char *path, bool (*action)(int descriptor))
{
    FTS *walk = cm_walk_tree(path);
    if (!walk)
        return false;
    int failure = 0;
    for (const FTSENT *entry; !failure && (entry = fts_read(walk));)
        if ((entry->fts_info == FTS_F || entry->fts_info == FTS_DP) && !with_open(entry->fts_path, action))
            failure = errno;
    fts_close(walk);
    errno = failure;
    return !failure;
}

/* With all writes under way first, one commit of the file system's journal serves all files. */
bool cm_sync_tree(const char *path)
{
    return with_each_open(path, start_writing) && with_each_open(path, cm_file_sync);
}

void cm_start_syncing(const char *path)
{
    with_open(path, start_writing);
}

bool cm_sync_name(const char *path)
{
    char *copy = strdup(path);
    bool synced = copy && with_open(dirname(copy), cm_file_sync);
    free(copy);
    return synced;
}
