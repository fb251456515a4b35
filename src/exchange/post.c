#include "exchange/post.h"

#include <limits.h>
#include <stdlib.h>

enum { SEND_COUNTS, SEND_OFFSETS, SEND_TURNS, RECEIVE_COUNTS, RECEIVE_OFFSETS, RECEIVE_TURNS, ARRAYS };

static int *array(const cm_post *post, size_t which)
{
    return post->numbers + which * post->team->size;
}

bool cm_post_init(cm_post *post, cm_team *team, size_t inbox_limit, cm_error *err)
{
    *post = (cm_post){.team = team, .inbox_limit = CM_MIN(inbox_limit, CM_GIB)};
    post->sizes = cm_allocate(team->size, sizeof *post->sizes, err);
    post->incoming = cm_allocate(team->size, sizeof *post->incoming, err);
    post->numbers = cm_allocate(team->size * ARRAYS, sizeof *post->numbers, err);
    return post->sizes && post->incoming && post->numbers;
}

void cm_post_free(cm_post *post)
{
    cm_buffer_free(&post->outbox);
    cm_buffer_free(&post->inbox);
    free(post->sizes);
    free(post->incoming);
    free(post->numbers);
    *post = (cm_post){0};
}

/* Gives each sender a turn and a place in the inbox. Returns the number of turns. */
static int64_t plan_turns(cm_post *post, cm_error *err)
{
    int turn = 0;
    size_t filled = 0, largest = 0;
    for (size_t sender = 0; sender < post->team->size; sender++) {
        if (filled && filled + post->incoming[sender] > post->inbox_limit) {
            turn++;
            filled = 0;
        }
        array(post, RECEIVE_TURNS)[sender] = turn;
        array(post, RECEIVE_OFFSETS)[sender] = (int)filled;
        filled += post->incoming[sender];
        largest = CM_MAX(largest, filled);
    }
    cm_buffer_reserve(&post->inbox, largest, err);
    return turn + 1;
}

static void take_turn(cm_post *post, int turn, cm_mail_sink sink, cm_error *err)
{
    int *send_counts = array(post, SEND_COUNTS), *receive_counts = array(post, RECEIVE_COUNTS);
    int *send_offsets = array(post, SEND_OFFSETS), *receive_offsets = array(post, RECEIVE_OFFSETS);
    const int *send_turns = array(post, SEND_TURNS), *receive_turns = array(post, RECEIVE_TURNS);
    for (size_t rank = 0, offset = 0; rank < post->team->size; offset += post->sizes[rank++]) {
        send_offsets[rank] = (int)offset;
        send_counts[rank] = send_turns[rank] == turn ? (int)post->sizes[rank] : 0;
        receive_counts[rank] = receive_turns[rank] == turn ? (int)post->incoming[rank] : 0;
    }
    MPI_Alltoallv(post->outbox.bytes, send_counts, send_offsets, MPI_BYTE, post->inbox.bytes, receive_counts,
                  receive_offsets, MPI_BYTE, post->team->communicator);
    for (size_t sender = 0; sender < post->team->size && cm_ok(err); sender++)
        if (receive_turns[sender] == turn)
            sink.take(sink.context, sender,
                      (cm_text){post->inbox.bytes + receive_offsets[sender], post->incoming[sender]}, err);
}

bool cm_post_deliver(cm_post *post, cm_mail_sink sink, bool *more, cm_error *err)
{
    cm_team *team = post->team;
    if (post->outbox.length > INT_MAX)
        cm_error_set(err, CM_FAILED,
                     "one round would send more than 2 GiB from one rank; try a lower --chunk");
    if (!cm_ok(err) || !cm_buffer_reserve(&post->outbox, 0, err))
        memset(post->sizes, 0, team->size * sizeof *post->sizes);
    MPI_Alltoall(post->sizes, 1, MPI_UINT64_T, post->incoming, 1, MPI_UINT64_T, team->communicator);

    enum { TURNS, MORE, VOTES };
    int64_t votes[VOTES] = {[TURNS] = plan_turns(post, err), [MORE] = *more};
    if (!cm_team_agree_on_most(team, votes, VOTES, err))
        return false;
    if (votes[TURNS] > 1)
        MPI_Alltoall(array(post, RECEIVE_TURNS), 1, MPI_INT, array(post, SEND_TURNS), 1, MPI_INT,
                     team->communicator);
    else
        memset(array(post, SEND_TURNS), 0, team->size * sizeof(int));
    for (int turn = 0; turn < votes[TURNS]; turn++)
        take_turn(post, turn, sink, err);
    team->shuffle_bytes += post->outbox.length;
    *more = votes[MORE];
    return true;
}
