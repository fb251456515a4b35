/* One round of messages from every rank to every other, through MPI_Alltoallv. */
#pragma once

#include "exchange/team.h"

/* The caller fills `outbox` with the messages in rank order, and `sizes` with their lengths. */
typedef struct {
    cm_team *team;
    cm_buffer outbox, inbox;
    uint64_t *sizes, *incoming;
    int *numbers;       /* the arrays of int that MPI wants */
    size_t inbox_limit; /* passed only by a single message */
} cm_post;

/* Not collective. Release it with cm_post_free, also after a failure. */
bool cm_post_init(cm_post *post, cm_team *team, size_t inbox_limit, cm_error *err);
void cm_post_free(cm_post *post);

/* Takes one rank's message, which is padded, may be empty, and is valid during the call only. */
typedef struct {
    bool (*take)(void *context, size_t sender, cm_text message, cm_error *err);
    void *context;
} cm_mail_sink;

/* Collective. Hands over the messages in the order of their senders. When many ranks write to one, they take
 * turns, so that its memory is bounded and no int overflows. *more becomes true if it is true on any rank.
 * False if the ranks agreed on an error. A failure of the sink is left in `err` for the next agreement. */
bool cm_post_deliver(cm_post *post, cm_mail_sink sink, bool *more, cm_error *err);
