#include "files/place.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "files/inherit.h"
#include "files/listing.h"
#include "files/manifest.h"
#include "options/words.h"

/* realpath() for a path whose last parts may not exist yet. `existing` is the length of the part
 * that does. */
static bool resolve(const char *path, char resolved[PATH_MAX], size_t *existing)
{
    char head[PATH_MAX];
    size_t cut = (size_t)snprintf(head, sizeof head, "%s", path);
    errno = ENAMETOOLONG;
    if (cut >= sizeof head)
        return false;
    while (!realpath(cut ? head : ".", resolved)) {
        if (errno != ENOENT || !cut)
            return false;
        do
            head[--cut] = '\0';
        while (cut && head[cut - 1] != '/');
    }
    size_t length = *existing = strlen(resolved);
    snprintf(head, sizeof head, "%s", path + cut);
    for (char *rest = head, *part; (part = strtok_r(rest, "/", &rest));) {
        if (strcmp(part, ".") != 0)
            length +=
                (size_t)snprintf(resolved + length, PATH_MAX - length, "%s%s", length > 1 ? "/" : "", part);
        errno = strcmp(part, "..") == 0 ? ENOENT : ENAMETOOLONG;
        if (errno == ENOENT || length >= PATH_MAX || strlen(part) > NAME_MAX)
            return false;
    }
    return true;
}

static bool is_within(const char *path, const char *place)
{
    char resolved[PATH_MAX];
    size_t length = strlen(place), existing;
    return path && resolve(path, resolved, &existing) && strncmp(resolved, place, length) == 0 &&
           (resolved[length] == '\0' || resolved[length] == '/' || length == 1);
}

/* A folder of logs may hold links to files elsewhere. */
static bool log_lies_at(const char *place, char *log, const cm_options *options)
{
    cm_words files = {0};
    cm_list_paths(&(cm_words){&log, log != NULL}, options, &files, &(cm_error){0});
    bool found = is_within(log, place);
    for (size_t i = 0; i < files.count && !found; i++)
        found = is_within(files.items[i], place);
    cm_words_free(&files);
    return found;
}

static const char *input_at(const char *place, const cm_options *options)
{
    for (size_t i = 0; i < options->inputs.count; i++)
        if (log_lies_at(place, options->inputs.items[i], options))
            return options->inputs.items[i];
    for (size_t i = 0; i < options->join_count; i++)
        if (log_lies_at(place, options->joins[i].file, options))
            return options->joins[i].file;
    char *others[] = {options->rename, options->holidays, options->model, options->from};
    for (size_t i = 0; i < CM_COUNT_OF(others); i++)
        if (log_lies_at(place, others[i], options))
            return others[i];
    return NULL;
}

static bool is_empty_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    const struct dirent *entry;
    while ((entry = readdir(folder)) &&
           (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
            cm_text_starts_with(cm_text_of(entry->d_name), CM_HEIR_PREFIX)))
        continue;
    closedir(folder);
    return !entry;
}

/* Only Linux 5.8 and later say so outright, which covers bind mounts. RHEL 8 lacks even the constant. */
static bool is_mount_point(const char *folder)
{
    enum { MOUNT_ROOT = 0x2000 }; /* STATX_ATTR_MOUNT_ROOT */
    struct statx extended;
    if (statx(AT_FDCWD, folder, 0, 0, &extended) == 0 && extended.stx_attributes_mask & MOUNT_ROOT)
        return extended.stx_attributes & MOUNT_ROOT;
    char parent[PATH_MAX + sizeof "/.."];
    snprintf(parent, sizeof parent, "%s/..", folder);
    struct stat own, above;
    return stat(folder, &own) == 0 && stat(parent, &above) == 0 && own.st_dev != above.st_dev;
}

/* The working folder cannot be replaced under the user's shell, and a mount point not at all. */
static bool is_fixed(const char *place)
{
    return is_within(".", place) || is_mount_point(place);
}

static bool may_replace(const char *place, const struct stat *status, const cm_options *options,
                        cm_output_kind kind, cm_error *err)
{
    const char *name = options->output;
    bool is_file = S_ISREG(status->st_mode), is_folder = S_ISDIR(status->st_mode);
    if (!is_file && !is_folder)
        return cm_fail(err, "%s is neither a plain file nor a folder; give -o a new name", name);
    if (is_folder && kind == CM_OUTPUT_FILE)
        return cm_fail(err, "%s is a folder; give -o the name of a file", name);
    if (is_folder && is_fixed(place))
        return cm_fail(err,
                       "the results need a folder of their own, and %s cannot be replaced; try -o %s/results",
                       name, name);
    const char *input = input_at(place, options);
    if (input)
        return cm_fail(err, "writing %s would replace input (%s); give -o another name", name, input);
    if (is_file ? status->st_size == 0 : is_empty_folder(place))
        return true;
    if (is_folder && !cm_manifest_exists(place))
        return cm_fail(
            err,
            "%s exists and casemill did not write it, so even --force leaves it alone; give -o another name",
            name);
    return options->force ||
           cm_fail(err, "%s exists; add --force to replace it, or give -o another name", name);
}

static bool may_write(char place[PATH_MAX], const cm_options *options, cm_output_kind kind, cm_error *err)
{
    char folder[PATH_MAX];
    size_t existing;
    struct stat status;
    if (!resolve(options->output, place, &existing))
        return cm_fail_system(err, "cannot write %s", options->output);
    bool exists = lstat(place, &status) == 0;
    if (exists && !may_replace(place, &status, options, kind, err))
        return false;
    if (is_within(options->checkpoint, place))
        return cm_fail_usage(
            err, "--checkpoint lies inside the output, which appears only at the end; put it beside %s",
            options->output);
    snprintf(folder, sizeof folder, "%.*s", (int)existing, place);
    const char *parent = exists ? dirname(folder) : folder;
    return access(parent, W_OK | X_OK) == 0 ||
           cm_fail_system(err, "cannot write %s in %s", options->output, parent);
}

char *cm_output_place(const cm_options *options, cm_output_kind kind, cm_error *err)
{
    char place[PATH_MAX];
    return may_write(place, options, kind, err) ? cm_format(err, "%s", place) : NULL;
}

const char *cm_output_folder_of_logs(const char *place, const cm_options *options)
{
    char folder[PATH_MAX];
    const char *name = strrchr(place, '/');
    for (size_t i = 0; i < options->inputs.count && name[1] != '.'; i++)
        if (realpath(options->inputs.items[i], folder) &&
            cm_text_equal(cm_text_of(folder), (cm_text){place, (size_t)(name - place)}))
            return options->inputs.items[i];
    return NULL;
}
