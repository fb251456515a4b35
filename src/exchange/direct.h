/* Messages from one rank to one other, which arrive in the order of their sending. */
#pragma once

#include "exchange/team.h"

/* Messages under way. Zeroed is none. */
typedef struct {
    MPI_Request *requests;
    size_t count, capacity;
} cm_sends;

/* Starts to send. The bytes must stay as they are until cm_sends_finish. */
void cm_sends_add(cm_sends *sends, const cm_team *team, size_t receiver, const void *bytes, size_t size);

/* Lets them move on, for an MPI that does nothing between its calls. */
void cm_sends_progress(cm_sends *sends);

/* Waits until all have been received, and leaves none. */
void cm_sends_finish(cm_sends *sends);

/* Waits for a message, which must fit, and returns its size. */
size_t cm_direct_receive(const cm_team *team, size_t sender, void *room, size_t size);
