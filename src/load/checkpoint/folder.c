#include "load/checkpoint/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "load/checkpoint/journal.h"

#define LOCK "casemill.lock"
#define MANIFEST "casemill.manifest"
#define NEXT_MANIFEST MANIFEST ".new"
#define JOURNAL "casemill.journal-"

/* The manifest's first line goes on with the version and the checksum of the other lines. */
#define MAGIC "casemill checkpoint "

char *cm_checkpoint_journal_path(const char *folder, uint64_t segment, size_t part, cm_error *err)
{
    return cm_format(err, "%s/" JOURNAL "%" PRIu64 "-%zu", folder, segment, part);
}

static int is_bulk(const struct dirent *entry)
{
    const char *name = entry->d_name;
    size_t prefix = strlen(JOURNAL);
    return strcmp(name, NEXT_MANIFEST) == 0 ||
           (strncmp(name, JOURNAL, prefix) == 0 && !name[prefix + strspn(name + prefix, "0123456789-")]);
}

static int is_foreign(const struct dirent *entry)
{
    const char *name = entry->d_name;
    return !is_bulk(entry) && strcmp(name, LOCK) != 0 && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
}

static bool check_is_unused(const char *path, cm_error *err)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_foreign, alphasort);
    if (count < 0)
        return cm_fail_system(err, "cannot list the folder %s", path);
    if (count)
        cm_error_set(
            err, CM_FAILED,
            "%s holds %s and no checkpoint; give --checkpoint a folder of its own, such as %s/checkpoint",
            path, cm_show(cm_text_of(entries[0]->d_name)).text, path);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return count == 0;
}

/* Where the file system has no locks, the job goes on without. */
static bool take_lock(cm_checkpoint_folder *folder, cm_error *err)
{
    int lock = openat(folder->descriptor, LOCK, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0)
        return cm_fail_system(err, "cannot write in %s", folder->path);
    struct stat status;
    bool busy = flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (busy || (fstat(lock, &status) == 0 && status.st_nlink == 0)) {
        close(lock);
        return cm_fail(err, "another job is using the checkpoint %s; wait for it, or name another folder",
                       folder->path);
    }
    folder->lock = lock;
    return true;
}

static bool find_manifest(cm_checkpoint_folder *folder)
{
    return folder->has_manifest = faccessat(folder->descriptor, MANIFEST, F_OK, 0) == 0;
}

bool cm_checkpoint_folder_claim(cm_checkpoint_folder *folder, const char *path, cm_error *err)
{
    *folder = (cm_checkpoint_folder){path, .descriptor = -1, .lock = -1, .is_new = mkdir(path, 0777) == 0};
    if ((!folder->is_new && errno != EEXIST) ||
        (folder->descriptor = open(path, O_DIRECTORY | O_CLOEXEC)) < 0)
        return cm_fail_system(err, "cannot use %s as the folder of a checkpoint", path);
    if ((!find_manifest(folder) && !check_is_unused(path, err)) || !take_lock(folder, err))
        return false;
    find_manifest(folder); /* the job before may have changed that until it let go */
    return true;
}

/* The manifest goes first, so that a kill in between leaves a folder from which a job starts afresh. */
static void remove_files(const cm_checkpoint_folder *folder)
{
    unlinkat(folder->descriptor, MANIFEST, 0);
    struct dirent **entries = NULL;
    int count = scandir(folder->path, &entries, is_bulk, NULL);
    for (int i = 0; i < count; i++) {
        unlinkat(folder->descriptor, entries[i]->d_name, 0);
        free(entries[i]);
    }
    free(entries);
    unlinkat(folder->descriptor, LOCK, 0);
}

void cm_checkpoint_folder_release(cm_checkpoint_folder *folder, bool finished)
{
    if (!folder->path)
        return;
    if (folder->lock >= 0) {
        if (finished || !folder->has_manifest)
            remove_files(folder);
        close(folder->lock);
        if (finished || folder->is_new)
            rmdir(folder->path);
    }
    if (folder->descriptor >= 0)
        close(folder->descriptor);
    *folder = (cm_checkpoint_folder){0};
}

typedef struct {
    char text[sizeof MAGIC + 32];
} first_line;

static first_line first_line_for(unsigned long version, cm_text content)
{
    first_line line;
    snprintf(line.text, sizeof line.text, MAGIC "%lu %016" PRIx64 "\n", version, cm_hash(content));
    return line;
}

/* `text` is followed by a NUL. */
static bool open_envelope(const char *path, cm_text text, cm_buffer *content, cm_error *err)
{
    const char *line_end = strchr(text.bytes, '\n');
    if (!line_end || strncmp(text.bytes, MAGIC, strlen(MAGIC)) != 0)
        return cm_fail_damaged(path, "is not a manifest", err);
    unsigned long version = strtoul(text.bytes + strlen(MAGIC), NULL, 10);
    if (version > CM_CHECKPOINT_VERSION)
        return cm_fail(err,
                       "%s has format %lu, and this casemill knows format %d; resume with the newer casemill "
                       "that wrote it, or remove its folder to start from the beginning",
                       path, version, CM_CHECKPOINT_VERSION);
    size_t line_length = (size_t)(line_end + 1 - text.bytes);
    cm_text rest = {line_end + 1, text.length - line_length};
    if (strncmp(text.bytes, first_line_for(version, rest).text, line_length) != 0)
        return cm_fail_damaged(path, "does not match its checksum", err);
    return cm_buffer_append(content, rest.bytes, rest.length, err);
}

bool cm_checkpoint_folder_load(const cm_checkpoint_folder *folder, cm_buffer *content, cm_error *err)
{
    struct stat status;
    char *path = cm_format(err, "%s/" MANIFEST, folder->path), *text = NULL;
    if (!path)
        return false;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &status) != 0)
        cm_error_set_system(err, "cannot read %s", path);
    else if ((text = cm_allocate((size_t)status.st_size + 1, 1, err)) &&
             cm_file_read(file, path, text, (size_t)status.st_size, 0, err))
        open_envelope(path, (cm_text){text, (size_t)status.st_size}, content, err);
    if (file >= 0)
        close(file);
    free(text);
    free(path);
    return cm_ok(err);
}

/* Some file systems cannot sync a folder, and have no need to. */
static bool sync_names(const cm_checkpoint_folder *folder)
{
    return fsync(folder->descriptor) == 0 || errno == EINVAL;
}

bool cm_checkpoint_folder_commit(cm_checkpoint_folder *folder, cm_text content, cm_error *err)
{
    first_line line = first_line_for(CM_CHECKPOINT_VERSION, content);
    struct iovec pieces[] = {{line.text, strlen(line.text)}, {(void *)content.bytes, content.length}};
    int at = folder->descriptor,
        file = openat(at, NEXT_MANIFEST, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool committed = file >= 0 &&
                     cm_file_write_pieces(file, folder->path, pieces, CM_COUNT_OF(pieces), 0, err) &&
                     fsync(file) == 0 && sync_names(folder) && renameat(at, NEXT_MANIFEST, at, MANIFEST) == 0;
    folder->has_manifest |= committed;
    if (!committed || !sync_names(folder))
        cm_error_set_system(err, "cannot write in %s", folder->path);
    if (file >= 0)
        close(file);
    return cm_ok(err);
}
