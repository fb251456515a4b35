#include "files/listing.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/number.h"
#include "files/names.h"
#include "options/words.h"

typedef struct {
    bool recursive;
    cm_file_sink sink;
    size_t count;         /* of files */
    char *first_left_out; /* of the subfolders that are not read */
    size_t left_out;
} lister;

typedef struct folder {
    const char *path, *partition;
    struct stat status;
    const struct folder *parent;
} folder;

static int is_listed(const struct dirent *entry)
{
    return !cm_name_is_passed_over(cm_text_of(entry->d_name));
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static const char *table_shown_in(const char *path, const char *subfolder)
{
    char inner[PATH_MAX];
    DIR *stream = snprintf(inner, sizeof inner, "%s/%s", path, subfolder) < PATH_MAX ? opendir(inner) : NULL;
    const char *table = NULL;
    for (const struct dirent *entry; stream && !table && (entry = readdir(stream));)
        table = cm_table_shown_by(cm_text_of(subfolder), cm_text_of(entry->d_name));
    if (stream)
        closedir(stream);
    return table;
}

static bool check_is_no_table(const char *path, cm_error *err)
{
    static const char *const telling[] = {"_delta_log", ".hoodie", "metadata"};
    for (size_t i = 0; i < CM_COUNT_OF(telling); i++) {
        const char *table = table_shown_in(path, telling[i]);
        if (table)
            return cm_fail(err, CM_LAKE_TABLE, path, table);
    }
    return true;
}

/* One of a table's partitions, or its folder of data, holds deleted rows just as well. */
static bool check_is_in_no_table(const char *path, cm_error *err)
{
    char above[PATH_MAX];
    for (char *slash = realpath(path, above) ? strrchr(above, '/') : NULL; slash;
         slash = strrchr(above, '/')) {
        if (!cm_name_is_partition(cm_text_of(slash + 1)) && strcmp(slash + 1, "data") != 0)
            break;
        *slash = '\0';
        if (!check_is_no_table(above, err))
            return false;
    }
    return true;
}

static bool has_entries(const char *path)
{
    DIR *stream = opendir(path);
    bool found = !stream;
    for (const struct dirent *entry; !found && (entry = readdir(stream));)
        found = is_listed(entry);
    if (stream)
        closedir(stream);
    return found;
}

static bool add_file(lister *l, const char *path, const char *partition, bool is_pipe, cm_error *err)
{
    l->count++;
    return l->sink.take(l->sink.context, &(cm_listed_file){path, partition, is_pipe}, err);
}

static bool add_folder(lister *l, const folder *self, cm_error *err);

static void add_subfolder(lister *l, folder *self, const char *name, cm_error *err)
{
    bool is_partition = cm_name_is_partition(cm_text_of(name));
    if (!is_partition && !l->recursive) {
        if (has_entries(self->path) && l->left_out++ == 0)
            l->first_left_out = cm_format(err, "%s", self->path);
        return;
    }
    for (const folder *above = self->parent; above; above = above->parent)
        if (above->status.st_dev == self->status.st_dev && above->status.st_ino == self->status.st_ino) {
            cm_error_set(err, CM_FAILED, "%s leads back to %s, so it has no end; remove that link",
                         self->path, above->path);
            return;
        }
    char *partition =
        cm_format(err, "%s%s%s", self->parent->partition, is_partition ? name : "", is_partition ? "/" : "");
    self->partition = partition;
    if (partition)
        add_folder(l, self, err);
    free(partition);
}

static void add_child(lister *l, const folder *parent, const char *name, cm_error *err)
{
    bool has_slash = parent->path[strlen(parent->path) - 1] == '/';
    char *path = cm_format(err, "%s%s%s", parent->path, has_slash ? "" : "/", name);
    folder child = {.path = path, .parent = parent};
    if (path && stat(path, &child.status) == 0 && S_ISDIR(child.status.st_mode))
        add_subfolder(l, &child, name, err);
    else if (path)
        add_file(l, path, parent->partition, false, err);
    free(path);
}

static bool add_folder(lister *l, const folder *self, cm_error *err)
{
    if (!check_is_no_table(self->path, err))
        return false;
    struct dirent **children;
    int count = scandir(self->path, &children, is_listed, by_name);
    if (count < 0)
        return cm_fail_system(err, "cannot list the folder %s", self->path);
    for (int i = 0; i < count; i++) {
        if (cm_ok(err))
            add_child(l, self, children[i]->d_name, err);
        free(children[i]);
    }
    free(children);
    return cm_ok(err);
}

static void warn_of_subfolders(const lister *l, cm_words *notices, cm_error *err)
{
    if (l->left_out == 1)
        cm_words_print(notices, err,
                       "warning: the subfolder %s is not read; give --recursive if it is part of the log",
                       l->first_left_out);
    else
        cm_words_print(
            notices, err,
            "warning: %s subfolders are not read, such as %s; give --recursive if they are part of the log",
            cm_show_count(l->left_out).text, l->first_left_out);
}

static void add_top_folder(lister *l, const folder *top, cm_words *notices, cm_error *err)
{
    if (!check_is_in_no_table(top->path, err) || !add_folder(l, top, err))
        return;
    if (l->count == 0)
        cm_error_set(err, CM_FAILED, "the folder %s is empty of files, so it has no events; %s", top->path,
                     l->left_out ? "give --recursive to read its subfolders" : "hidden files are not read");
    else if (l->left_out)
        warn_of_subfolders(l, notices, err);
}

bool cm_argument_is_pipe(const char *argument)
{
    struct stat status;
    if (strcmp(argument, "-") == 0 || strcmp(argument, "/dev/stdin") == 0)
        return true;
    /* What <(...) gives may be missing, where a launcher has not passed it on. */
    if (stat(argument, &status) != 0)
        return cm_text_starts_with(cm_text_of(argument), "/dev/fd/") ||
               cm_text_starts_with(cm_text_of(argument), "/proc/self/fd/");
    return S_ISFIFO(status.st_mode);
}

bool cm_list_files(const cm_words *arguments, const cm_options *options, cm_file_sink sink, cm_words *notices,
                   cm_error *err)
{
    for (size_t i = 0; i < arguments->count && cm_ok(err); i++) {
        lister l = {.recursive = options->recursive, .sink = sink};
        folder top = {.path = arguments->items[i], .partition = ""};
        bool is_pipe = cm_argument_is_pipe(top.path);
        if (is_pipe && options->checkpoint)
            cm_error_set(err, CM_USAGE,
                         "--checkpoint cannot go with the pipe %s, which could not be read again; save its "
                         "content in a file",
                         top.path);
        else if (!is_pipe && stat(top.path, &top.status) == 0 && S_ISDIR(top.status.st_mode))
            add_top_folder(&l, &top, notices, err);
        else
            add_file(&l, top.path, "", is_pipe, err);
        free(l.first_left_out);
    }
    return cm_ok(err);
}

static bool add_path(void *paths, const cm_listed_file *file, cm_error *err)
{
    return cm_words_add(paths, file->path, err);
}

bool cm_list_paths(const cm_words *arguments, const cm_options *options, cm_words *paths, cm_error *err)
{
    cm_words notices = {0};
    cm_list_files(arguments, options, (cm_file_sink){add_path, paths}, &notices, err);
    cm_words_free(&notices);
    return cm_ok(err);
}
