#include "files/inherit.h"

#include <errno.h>
#include <limits.h>
#include <linux/limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "files/tree.h"

static const char *const acl_names[] = {"system.posix_acl_access", "system.posix_acl_default",
                                        "system.nfs4_acl"};

/* One that `old` lacks is removed from `fresh`, which may have got it from its parent. */
static bool copy_attribute(const char *old, const char *fresh, const char *name)
{
    char *value = malloc(XATTR_SIZE_MAX);
    if (!value)
        return false;
    ssize_t size = lgetxattr(old, name, value, XATTR_SIZE_MAX);
    if (size < 0)
        lremovexattr(fresh, name);
    bool copied = size < 0 || lsetxattr(fresh, name, value, (size_t)size, 0) == 0;
    free(value);
    return copied;
}

/* Lustre keeps striping in lustre.lov. Other attributes, such as trusted.*, identify the file itself. */
static bool is_setting(const char *name)
{
    return strncmp(name, "user.", strlen("user.")) == 0 || strcmp(name, "lustre.lov") == 0 ||
           strcmp(name, "security.selinux") == 0;
}

static void copy_settings(const char *old, const char *fresh)
{
    char *names = malloc(XATTR_LIST_MAX);
    ssize_t size = names ? llistxattr(old, names, XATTR_LIST_MAX) : 0;
    for (ssize_t at = 0; at < size; at += (ssize_t)strlen(names + at) + 1)
        if (is_setting(names + at))
            copy_attribute(old, fresh, names + at);
    free(names);
}

/* The mode comes last, as a change of owner or ACL alters it. It is set only if it differs, because chmod
 * drops an inherited set-group-ID bit of a group that the user is not in. */
static bool copy_rights(const char *old, const struct stat *status, const char *fresh)
{
    mode_t mode = (status->st_mode & ALLPERMS) | (S_ISDIR(status->st_mode) ? S_IRWXU : 0);
    if (lchown(fresh, status->st_uid, status->st_gid) != 0 && lchown(fresh, (uid_t)-1, status->st_gid) != 0)
        mode &= ~(mode_t)(S_IRWXG | S_ISGID); /* those rights were meant for another group */
    for (size_t i = 0; i < sizeof acl_names / sizeof *acl_names; i++)
        if (!copy_attribute(old, fresh, acl_names[i]))
            return false;
    struct stat now;
    return lstat(fresh, &now) == 0 && ((now.st_mode & ALLPERMS) == mode || chmod(fresh, mode) == 0);
}

/* Only the file system knows all that a folder hands down, so the new one is born in the old one and then
 * moved out. */
static bool make_as_child(const char *old, const char *fresh)
{
    char child[PATH_MAX];
    if (snprintf(child, sizeof child, "%s/" CM_HEIR_PREFIX "%s", old, strrchr(fresh, '/') + 1) >= PATH_MAX ||
        mkdir(child, S_IRWXU) != 0)
        return false;
    if (rename(child, fresh) == 0)
        return true;
    rmdir(child);
    return false;
}

bool cm_make_folder_like(const char *old, const char *fresh)
{
    struct stat status;
    if (lstat(old, &status) != 0 || !S_ISDIR(status.st_mode))
        return mkdir(fresh, ACCESSPERMS) == 0;
    if (!make_as_child(old, fresh) && mkdir(fresh, S_IRWXU) != 0)
        return false;
    copy_settings(old, fresh);
    return copy_rights(old, &status, fresh);
}

/* Opening a file fixes its striping on Lustre, and mknod does not. Where that fails, the first open makes
 * it. */
void cm_make_file_like(const char *old, const char *fresh)
{
    struct stat status;
    if (lstat(old, &status) == 0 && S_ISREG(status.st_mode) && mknod(fresh, S_IFREG | DEFFILEMODE, 0) == 0)
        copy_settings(old, fresh);
}

static bool narrow_rights(const FTSENT *entry, const char *old, const char *fresh)
{
    char namesake[PATH_MAX];
    struct stat status;
    snprintf(namesake, sizeof namesake, "%s%s", old, entry->fts_path + strlen(fresh));
    if (lstat(namesake, &status) != 0)
        return true;
    mode_t mode = entry->fts_statp->st_mode, denied = ~status.st_mode & (S_IRWXG | S_IRWXO);
    return (mode & S_IFMT) != (status.st_mode & S_IFMT) || !(mode & denied) ||
           chmod(entry->fts_path, mode & ALLPERMS & ~denied) == 0;
}

static bool narrow_rights_below(const char *old, const char *fresh)
{
    FTS *walk = cm_walk_tree(fresh);
    if (!walk)
        return false;
    int failure = 0;
    for (const FTSENT *entry; !failure && (entry = fts_read(walk));)
        if (entry->fts_level && (entry->fts_info == FTS_F || entry->fts_info == FTS_D) &&
            !narrow_rights(entry, old, fresh))
            failure = errno;
    fts_close(walk);
    errno = failure;
    return !failure;
}

bool cm_inherit_rights(const char *old, const char *fresh)
{
    struct stat before, after;
    if (lstat(old, &before) != 0 || lstat(fresh, &after) != 0 ||
        (before.st_mode & S_IFMT) != (after.st_mode & S_IFMT))
        return true;
    return narrow_rights_below(old, fresh) && copy_rights(old, &before, fresh);
}
