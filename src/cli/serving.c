#include "cli/serving.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>

#include "cli/browser.h"
#include "cli/launch.h"
#include "cli/privacy.h"
#include "cli/signals.h"

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

void cm_serving_begin(void)
{
    cm_stop_on_deadly_signals();
    if (cm_launched_first())
        cm_make_output_private();
}

static void tell_tunnel(const char *address)
{
    struct utsname host;
    uname(&host);
    const unsigned long port = strtoul(strrchr(address, ':') + 1, NULL, 10);
    const char *login = getenv("SLURM_SUBMIT_HOST");
    fprintf(stderr, "casemill: run this on your own computer, and open the address there: ");
    fprintf(stderr, "ssh -L %lu:127.0.0.1:%lu -N ", port, port);
    if (login && strcmp(login, host.nodename) != 0)
        fprintf(stderr, "-J %s ", login);
    fprintf(stderr, "%s\n", host.nodename);
}

void cm_serving_lead_to(const cm_options *options, const char *address)
{
    const bool is_job = is_set("SLURM_JOB_ID"), is_remote = is_job || is_set("SSH_CONNECTION");
    fflush(stdout);
    if (!is_remote && !options->no_browser && (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")))
        cm_browser_open(address);
    if (options->quiet)
        return;
    if (is_remote)
        tell_tunnel(address);
    fprintf(stderr,
            "casemill: anyone on this machine who has the address can read the log; %s ends the server\n",
            is_job ? "scancel" : "Ctrl-C");
}
