#include "cli/browser.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SECONDS_TO_START 30

static char path[PATH_MAX];
static _Atomic time_t written_at; /* 0 while there is no file */

static bool write_page(const char *address)
{
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/casemill-XXXXXX.html", folder && *folder ? folder : "/tmp");
    int descriptor = mkostemps(path, (int)strlen(".html"), O_CLOEXEC);
    if (descriptor < 0)
        return false;
    written_at = time(NULL);
    dprintf(descriptor, "<!DOCTYPE html>\n<meta http-equiv=\"refresh\" content=\"0; url=%.*s\">\n",
            (int)strcspn(address, "\n"), address);
    return close(descriptor) == 0;
}

/* The browser gets a session of its own, none of our streams and no blocked signal, so that it outlives the
 * job and does not hold up the launcher. */
static void spawn_opener(void)
{
    posix_spawn_file_actions_t streams;
    posix_spawn_file_actions_init(&streams);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&streams, stream, "/dev/null", O_RDWR, 0);
    posix_spawnattr_t apart;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&apart);
    posix_spawnattr_setsigmask(&apart, &none);
    posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
    posix_spawnp(&(pid_t){0}, "xdg-open", &streams, &apart, (char *[]){"xdg-open", path, NULL}, environ);
    posix_spawnattr_destroy(&apart);
    posix_spawn_file_actions_destroy(&streams);
}

void cm_browser_open(const char *address)
{
    if (!write_page(address))
        return;
    /* mpirun binds a rank to one core, and the browser would inherit that. */
    cpu_set_t ours, all;
    memset(&all, 0xff, sizeof all);
    bool widened =
        sched_getaffinity(0, sizeof ours, &ours) == 0 && sched_setaffinity(0, sizeof all, &all) == 0;
    spawn_opener();
    if (widened)
        sched_setaffinity(0, sizeof ours, &ours);
}

void cm_browser_tidy(bool at_once)
{
    time_t written = written_at;
    if (written && (at_once || time(NULL) - written >= SECONDS_TO_START) && atomic_exchange(&written_at, 0))
        unlink(path);
}
