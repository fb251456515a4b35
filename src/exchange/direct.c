#include "exchange/direct.h"

#include <stdlib.h>

#include "base/memory.h"

#define TAG 110

/* The receiver is waiting, so a lack of memory must not stop the message. */
void cm_sends_add(cm_sends *sends, const cm_team *team, size_t receiver, const void *bytes, size_t size)
{
    if (sends->count < sends->capacity ||
        cm_grow(&sends->requests, &sends->capacity, sends->count + 1, sizeof(MPI_Request), &(cm_error){0}))
        MPI_Isend(bytes, (int)size, MPI_BYTE, (int)receiver, TAG, team->communicator,
                  &sends->requests[sends->count++]);
    else
        MPI_Send(bytes, (int)size, MPI_BYTE, (int)receiver, TAG, team->communicator);
}

void cm_sends_progress(cm_sends *sends)
{
    int done = 0;
    MPI_Testall((int)sends->count, sends->requests, &done, MPI_STATUSES_IGNORE);
    sends->count = done ? 0 : sends->count;
}

void cm_sends_finish(cm_sends *sends)
{
    if (sends->count)
        MPI_Waitall((int)sends->count, sends->requests, MPI_STATUSES_IGNORE);
    free(sends->requests);
    *sends = (cm_sends){0};
}

size_t cm_direct_receive(const cm_team *team, size_t sender, void *room, size_t size)
{
    MPI_Status status;
    int received = 0;
    MPI_Recv(room, (int)size, MPI_BYTE, (int)sender, TAG, team->communicator, &status);
    MPI_Get_count(&status, MPI_BYTE, &received);
    return (size_t)received;
}
