/* Rounds of messages from every rank to every other, through MPI_Alltoallv.
 *
 * A round has two collectives. In the announcement each rank tells each other the size of its message,
 * whether it has failed, and a note for all, so that votes need no collective of their own. The transfer then
 * runs while the caller fills the next round's outbox, and is received during the next announcement. */
#pragma once

#include "exchange/outbox.h"
#include "exchange/team.h"

/* Takes one rank's message, which is padded, may be empty, and is valid during the call only. Messages come
 * round by round, and within a round in the order of their senders. */
typedef struct {
    bool (*take)(void *context, size_t sender, cm_text message, cm_error *err);
    void *context;
} cm_mail_sink;

typedef struct {
    size_t inbox_limit; /* passed only by a single message */
    size_t outbox_size; /* what a round is likely to send, or 0 */
    size_t note_size;   /* a multiple of eight */
    bool compress;
    cm_mail_sink sink;
} cm_post_plan;

/* Zeroed can be freed. */
typedef struct {
    cm_team *team;
    cm_post_plan plan;
    cm_outbox outbox; /* for the caller to fill */
    cm_outbox sent;
    cm_buffer inbox;
    char *told, *heard; /* an envelope for each rank */
    int *numbers;       /* the arrays of int that MPI wants */
    struct cm_packer *packer;
    MPI_Request transfer;
    bool under_way;
} cm_post;

/* Collective. Release it with cm_post_free (not collective), also after a failure. */
bool cm_post_init(cm_post *post, cm_team *team, cm_post_plan plan, cm_error *err);
void cm_post_free(cm_post *post);

/* Collective: announces the outbox and the note, and receives the round before. It may be repeated after the
 * outbox has changed. False if the ranks agreed on an error. A failure of the sink is left in `err` for the
 * next agreement. */
bool cm_post_announce(cm_post *post, const void *note, cm_error *err);

/* Not collective: a rank's note of the last announcement. */
const void *cm_post_note(const cm_post *post, size_t rank);

/* Collective: starts to send what was announced, and leaves an empty outbox. The result is as above. */
bool cm_post_send(cm_post *post, cm_error *err);

/* Not collective: lets a transfer move on, for an MPI that does nothing between its calls. */
void cm_post_progress(cm_post *post);

/* Not collective: waits for the transfer that is under way, if any, and gives the sink its messages. */
void cm_post_receive(cm_post *post, cm_error *err);

/* Adds something to the outbox and returns its size, or 0 when there is no more, and on failure. */
typedef size_t cm_outbox_filler(void *context, cm_outbox *outbox, cm_error *err);

/* Collective: fills, sends and receives rounds of about `round_bytes` until no rank has more. The ranks agree
 * on the result. */
bool cm_post_all(cm_post *post, size_t round_bytes, cm_outbox_filler *fill, void *context, cm_error *err);

/* Collective: one whole round. *more becomes true if it is true on any rank. The result is as for
 * cm_post_announce. */
bool cm_post_deliver(cm_post *post, bool *more, cm_error *err);
