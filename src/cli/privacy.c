#include "cli/privacy.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/launch.h"

typedef struct {
    char text[PATH_MAX];
} path;

static path path_of(long process, const char *entry)
{
    path made;
    snprintf(made.text, sizeof made.text, "/proc/%ld/%s", process, entry);
    return made;
}

static void protect_output_of(long process)
{
    const path output = path_of(process, "fd/1");
    struct stat file;
    if (stat(output.text, &file) == 0 && S_ISREG(file.st_mode) && file.st_uid == geteuid())
        chmod(output.text, file.st_mode & S_IRWXU);
}

static bool runs_srun(long process)
{
    char program[PATH_MAX] = "";
    return readlink(path_of(process, "exe").text, program, sizeof program - 1) > 0 &&
           strcmp(basename(program), "srun") == 0;
}

static bool has_setting(long process, const char *setting)
{
    FILE *environment = fopen(path_of(process, "environ").text, "re");
    char *entry = NULL;
    bool found = false;
    for (size_t room = 0; environment && !found && getdelim(&entry, &room, '\0', environment) > 0;)
        found = strcmp(entry, setting) == 0;
    free(entry);
    if (environment)
        fclose(environment);
    return found;
}

/* Slurm's daemon starts the ranks, so srun is no ancestor of theirs. */
static void protect_output_of_srun(const char *job)
{
    char setting[64];
    snprintf(setting, sizeof setting, "SLURM_JOB_ID=%s", job);
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        const long process = strtol(entry->d_name, NULL, 10);
        if (process && runs_srun(process) && has_setting(process, setting))
            protect_output_of(process);
    }
    closedir(processes);
}

void cm_make_output_private(void)
{
    const char *job = getenv("SLURM_JOB_ID");
    protect_output_of(getpid());
    if (cm_launched())
        protect_output_of(getppid());
    if (job && getenv("SLURM_STEP_ID"))
        protect_output_of_srun(job);
}
