#include "exchange/direct.h"

#define TAG 110

void cm_direct_send(const cm_team *team, size_t receiver, const void *bytes, size_t size)
{
    MPI_Send(bytes, (int)size, MPI_BYTE, (int)receiver, TAG, team->communicator);
}

size_t cm_direct_receive(const cm_team *team, size_t sender, void *room, size_t size)
{
    MPI_Status status;
    int received = 0;
    MPI_Recv(room, (int)size, MPI_BYTE, (int)sender, TAG, team->communicator, &status);
    MPI_Get_count(&status, MPI_BYTE, &received);
    return (size_t)received;
}
