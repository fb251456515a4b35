#include "files/staging.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/memory.h"
#include "files/tree.h"

/* A staging folder is PREFIX, a tag of its host, a tag of its output's name, and six random characters. */
#define PREFIX ".casemill-staging-"
#define TAG_LENGTH 8

typedef struct {
    char host[TAG_LENGTH + 1], output[TAG_LENGTH + 1];
} tags;

/* The folders that this process has open, for a signal handler to find. Any beyond these are left to a later
 * run's sweep. */
static _Atomic(const char *) open_folders[16];

static void replace_open_folder(const char *old, const char *new)
{
    for (size_t i = 0; i < CM_COUNT_OF(open_folders); i++)
        if (atomic_compare_exchange_strong(&open_folders[i], &(const char *){old}, new))
            return;
}

static tags tags_of(const char *name)
{
    char host[HOST_NAME_MAX + 1] = {0};
    gethostname(host, sizeof host - 1);
    tags made;
    snprintf(made.host, sizeof made.host, "%08x", (uint32_t)cm_hash(cm_text_of(host)));
    snprintf(made.output, sizeof made.output, "%08x", (uint32_t)cm_hash(cm_text_of(name)));
    return made;
}

/* Some cluster file systems keep locks within a node. So a free lock proves a run dead only if it ran on this
 * host, and is good enough if it wrote the output that this run is about to replace. */
static bool may_sweep(const char *name, const tags *own)
{
    if (strlen(name) != strlen(PREFIX "-XXXXXX") + 2 * TAG_LENGTH ||
        strncmp(name, PREFIX, strlen(PREFIX)) != 0)
        return false;
    name += strlen(PREFIX);
    return memcmp(name, own->host, TAG_LENGTH) == 0 ||
           memcmp(name + TAG_LENGTH, own->output, TAG_LENGTH) == 0;
}

static void remove_if_abandoned(const char *parent, const char *name)
{
    char path[PATH_MAX + sizeof "/lock"];
    int length = snprintf(path, PATH_MAX, "%s/%s", parent, name);
    if (length >= PATH_MAX)
        return;
    strcpy(path + length, "/lock");
    int lock = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (lock < 0)
        return;
    bool abandoned = flock(lock, LOCK_EX | LOCK_NB) == 0;
    close(lock);
    path[length] = '\0';
    if (abandoned)
        cm_remove_tree(path);
}

static void sweep(const char *parent, const tags *own)
{
    DIR *folder = opendir(parent);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (may_sweep(entry->d_name, own))
            remove_if_abandoned(parent, entry->d_name);
    closedir(folder);
}

/* The lock gets its name only once it is held, so that no sweep finds it free. Where there are no locks, it
 * never gets it. */
static int take_lock(const char *staging)
{
    int folder = open(staging, O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return -1;
    int lock = openat(folder, "claim", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) == 0)
        renameat(folder, "claim", folder, "lock");
    close(folder);
    return lock;
}

char *cm_staging_make(const char *place, int *lock, cm_error *err)
{
    const char *name = strrchr(place, '/') + 1;
    tags own = tags_of(name);
    char *parent = cm_format(err, "%.*s", (int)(name - place), place);
    char *staging = parent ? cm_format(err, "%s" PREFIX "%s%s-XXXXXX", parent, own.host, own.output) : NULL;
    if (staging) {
        sweep(parent, &own);
        if (cm_make_parents(staging) && mkdtemp(staging) && (*lock = take_lock(staging)) >= 0) {
            replace_open_folder(NULL, staging);
        } else {
            cm_error_set_system(err, "cannot write in %s", parent);
            rmdir(staging);
            free(staging);
            staging = NULL;
        }
    }
    free(parent);
    return staging;
}

void cm_staging_remove(char *staging, int lock)
{
    close(lock); /* first, as NFS cannot remove an open file */
    cm_remove_tree(staging);
    replace_open_folder(staging, NULL);
    free(staging);
}

void cm_staging_remove_all(void)
{
    for (size_t i = 0; i < CM_COUNT_OF(open_folders); i++) {
        const char *staging = open_folders[i];
        if (staging)
            cm_remove_tree(staging);
    }
}
