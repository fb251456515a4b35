#include "cli/signals.h"

#include <pthread.h>
#include <signal.h>
#include <sys/time.h>

#include "base/bits.h"
#include "cli/browser.h"
#include "cli/launch.h"
#include "files/staging.h"

#define GRACE_MICROSECONDS 500000

static volatile sig_atomic_t stop_signal;
static pthread_t main_thread;

static void request_stop(int signal_number)
{
    stop_signal = signal_number;
}

bool cm_stop_requested(void)
{
    return stop_signal != 0;
}

/* On one of MPI's threads it would race with the main thread, which writes the output. */
static void tidy_up_and_die(int signal_number)
{
    if (!pthread_equal(pthread_self(), main_thread)) {
        pthread_kill(main_thread, signal_number);
        return;
    }
    cm_staging_remove_all();
    cm_launch_abandon();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void handle_deadly_signals(void (*handler)(int))
{
    static const int deadly[] = {SIGTERM, SIGINT, SIGHUP};
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART}, before;
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < CM_COUNT_OF(deadly); i++)
        if (sigaction(deadly[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(deadly[i], &action, NULL);
}

static void end_grace(int alarm)
{
    (void)alarm;
    handle_deadly_signals(tidy_up_and_die);
    raise(stop_signal);
}

static void begin_grace(int signal_number)
{
    if (stop_signal)
        return;
    request_stop(signal_number);
    cm_browser_tidy(true); /* now, since a launcher may kill us before the end */
    signal(SIGALRM, end_grace);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = GRACE_MICROSECONDS}, NULL);
}

void cm_stop_on_deadly_signals(void)
{
    handle_deadly_signals(begin_grace);
    signal(SIGUSR1, SIG_IGN);
}

void cm_handle_signals(void)
{
    main_thread = pthread_self();
    handle_deadly_signals(tidy_up_and_die);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = request_stop, .sa_flags = SA_RESTART}, NULL);
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGUSR1);
    sigprocmask(SIG_UNBLOCK, &stop, NULL); /* a launcher's mask is inherited */
    /* A closed pipe or a file size limit should fail a write, which is reported, and not kill the rank. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}
