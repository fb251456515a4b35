#include "formats/copies.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/file.h"

#define BLOCK CM_MIB

/* The name has the host in it: on a network file system, only the host that removes a file can read on. */
static char *common_name(const cm_team *team, const char *folder, cm_error *err)
{
    uint64_t random = 0;
    if (team->rank == 0 && getentropy(&random, sizeof random) != 0)
        cm_error_set_system(err, "cannot name a scratch file");
    cm_team_broadcast(team, &random, sizeof random);
    struct utsname host;
    uname(&host);
    return cm_format(err, "%s/casemill-%016" PRIx64 "-%s", folder, random, host.nodename);
}

/* Whichever rank of a host creates the file fills it. */
static void create_or_open(cm_copies *copies, const char *path, const char *folder, cm_error *err)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    copies->writes_last = descriptor >= 0;
    if (descriptor < 0 && errno == EEXIST)
        descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        cm_error_set_system(err, "cannot create a scratch file in %s (--scratch)", folder);
    else
        copies->descriptors[copies->count++] = descriptor;
}

static bool begin_file(cm_copies *copies, const cm_team *team, const char *folder, cm_error *err)
{
    char *path = common_name(team, folder, err);
    copies->last_size = 0;
    copies->writes_last = false;
    (void)CM_RESERVE(copies->descriptors, copies->capacity, copies->count + 1, err);
    if (team->rank == 0 && cm_ok(err))
        create_or_open(copies, path, folder, err);
    if (cm_team_agree(team, err) && team->rank != 0)
        create_or_open(copies, path, folder, err);
    cm_team_agree(team, err);
    if (copies->writes_last)
        unlink(path);
    free(path);
    return cm_ok(err);
}

/* Blocks travel only if a rank other than 0 has a file to fill. */
static bool fill(cm_copies *copies, const cm_team *team, const char *name, cm_byte_source source,
                 cm_error *err)
{
    char *block = cm_allocate(BLOCK, 1, err);
    enum { LENGTH, TRAVELS, VOTES };
    int64_t votes[VOTES];
    do {
        size_t got = 0;
        if (team->rank == 0 && cm_ok(err))
            source.read(source.context, block, BLOCK, &got, err);
        votes[LENGTH] = (int64_t)got;
        votes[TRAVELS] = team->rank != 0 && copies->writes_last;
        if (!cm_team_agree_on_most(team, votes, VOTES, err))
            break;
        size_t length = (size_t)votes[LENGTH];
        if (votes[TRAVELS])
            cm_team_broadcast(team, block, length);
        if (copies->writes_last)
            cm_file_write(copies->descriptors[copies->count - 1], name, block, length, copies->last_size,
                          err);
        copies->last_size += length;
    } while (votes[LENGTH] == BLOCK);
    free(block);
    return cm_team_agree(team, err);
}

bool cm_copies_add(cm_copies *copies, const cm_team *team, const char *folder, cm_byte_source source,
                   bool at_start, cm_input_entry *entry, cm_error *err)
{
    if ((at_start || copies->count == 0) && !begin_file(copies, team, folder, err))
        return false;
    uint64_t offset = copies->last_size;
    char *name = cm_format(err, "the copy of %s in %s (--scratch)", entry->path, folder);
    bool filled = fill(copies, team, name, source, err);
    free(name);
    const cm_origin was = entry->facts.origin;
    entry->facts = (cm_input_facts){.size = copies->last_size - offset,
                                    .origin = {.offset = offset,
                                               .allowance = was.allowance,
                                               .depth = was.depth,
                                               .copy = (uint32_t)copies->count}};
    entry->state.examined = false;
    if (filled)
        cm_copies_resolve(copies, entry, err);
    return cm_team_agree(team, err);
}

bool cm_copies_resolve(const cm_copies *copies, cm_input_entry *entry, cm_error *err)
{
    if (!entry->facts.origin.copy)
        return true;
    free(entry->details.file);
    entry->details.file =
        cm_format(err, "/proc/self/fd/%d", copies->descriptors[entry->facts.origin.copy - 1]);
    return entry->details.file != NULL;
}

void cm_copies_free(cm_copies *copies)
{
    for (size_t i = 0; i < copies->count; i++)
        close(copies->descriptors[i]);
    free(copies->descriptors);
    *copies = (cm_copies){0};
}
