#include "exchange/partner.h"

enum { WORK_TAG = 100, VALUE_TAG }; /* an empty message of work asks for some */

/* Neighbours tend to share a node or a kind of core, and so to be slow together. */
static int partner_of(const cm_team *team)
{
    return (int)(team->size - 1 - team->rank);
}

bool cm_partner_is_idle(const cm_team *team)
{
    int asked = 0;
    MPI_Iprobe(partner_of(team), WORK_TAG, team->communicator, &asked, MPI_STATUS_IGNORE);
    return asked;
}

void cm_partner_give(const cm_team *team, cm_text work)
{
    MPI_Sendrecv(work.bytes, (int)work.length, MPI_BYTE, partner_of(team), WORK_TAG, NULL, 0, MPI_BYTE,
                 partner_of(team), WORK_TAG, team->communicator, MPI_STATUS_IGNORE);
}

size_t cm_partner_ask(const cm_team *team, char *room, size_t size)
{
    MPI_Status status;
    int received = 0;
    MPI_Sendrecv(NULL, 0, MPI_BYTE, partner_of(team), WORK_TAG, room, (int)size, MPI_BYTE, partner_of(team),
                 WORK_TAG, team->communicator, &status);
    MPI_Get_count(&status, MPI_BYTE, &received);
    return (size_t)received;
}

uint64_t cm_partner_swap(const cm_team *team, uint64_t value)
{
    MPI_Sendrecv_replace(&value, 1, MPI_UINT64_T, partner_of(team), VALUE_TAG, partner_of(team), VALUE_TAG,
                         team->communicator, MPI_STATUS_IGNORE);
    return value;
}
