#include "exchange/bell.h"

#include <time.h>

/* For each piece of work, every other rank gets one empty message of each kind from rank 0. */
enum { WAKE_TAG = 200, END_TAG };

#define SHORTEST_NAP 100e-6
#define LONGEST_NAP 5e-3

static void ring(const cm_team *team, int tag)
{
    for (size_t rank = 1; rank < team->size; rank++)
        MPI_Send(NULL, 0, MPI_BYTE, (int)rank, tag, team->communicator);
}

static bool has_rung(const cm_team *team, int tag)
{
    int arrived;
    MPI_Iprobe(0, tag, team->communicator, &arrived, MPI_STATUS_IGNORE);
    if (arrived)
        MPI_Recv(NULL, 0, MPI_BYTE, 0, tag, team->communicator, MPI_STATUS_IGNORE);
    return arrived;
}

/* Questions come in bursts, so the naps start short. */
static void sleep_until(const cm_team *team, int tag)
{
    for (double began = MPI_Wtime(); !has_rung(team, tag);) {
        double nap = CM_CLAMP((MPI_Wtime() - began) / 64, SHORTEST_NAP, LONGEST_NAP);
        nanosleep(&(struct timespec){.tv_nsec = (long)(nap * 1e9)}, NULL);
    }
}

void cm_bell_wake(const cm_team *team)
{
    if (team->rank == 0)
        ring(team, WAKE_TAG);
    else
        sleep_until(team, WAKE_TAG);
}

bool cm_work_goes_on(const cm_team *team, cm_error *err)
{
    cm_bell *bell = team->bell;
    if (!bell)
        return true;
    if (team->rank > 0)
        bell->has_ended = bell->has_ended || has_rung(team, END_TAG);
    else if (bell->is_unwanted(bell->context))
        cm_bell_finish(team);
    if (bell->has_ended)
        cm_error_set(err, CM_STOPPED, "the question was cancelled");
    return !bell->has_ended;
}

void cm_bell_finish(const cm_team *team)
{
    if (team->bell->has_ended)
        return;
    if (team->rank == 0)
        ring(team, END_TAG);
    else
        sleep_until(team, END_TAG);
    team->bell->has_ended = true;
}
