#include "exchange/post.h"

#include <limits.h>
#include <stdlib.h>

#include "exchange/packer.h"

/* The caller's note follows it. */
typedef struct {
    uint32_t size;    /* of the message to this rank */
    uint32_t largest; /* of the sender's messages */
    uint32_t failed, more;
} envelope;

enum { SEND_COUNTS, SEND_OFFSETS, SEND_TURNS, RECEIVE_COUNTS, RECEIVE_OFFSETS, RECEIVE_TURNS, ARRAYS };

static int *array(const cm_post *post, size_t which)
{
    return post->numbers + which * post->team->size;
}

static size_t envelope_size(const cm_post *post)
{
    return sizeof(envelope) + post->plan.note_size;
}

static envelope *envelope_in(const cm_post *post, char *all, size_t rank)
{
    return (envelope *)(void *)(all + rank * envelope_size(post));
}

static const envelope *heard_from(const cm_post *post, size_t rank)
{
    return envelope_in(post, post->heard, rank);
}

const void *cm_post_note(const cm_post *post, size_t rank)
{
    return heard_from(post, rank) + 1;
}

bool cm_post_init(cm_post *post, cm_team *team, cm_post_plan plan, cm_error *err)
{
    plan.inbox_limit = CM_MIN(plan.inbox_limit, CM_GIB);
    *post = (cm_post){.team = team, .plan = plan, .transfer = MPI_REQUEST_NULL};
    post->told = cm_allocate(team->size, envelope_size(post), err);
    post->heard = cm_allocate(team->size, envelope_size(post), err);
    post->numbers = cm_allocate(team->size * ARRAYS, sizeof *post->numbers, err);
    post->packer = plan.compress ? cm_packer_new(team->size, err) : NULL;
    /* With the inbox at hand, a round needs no agreement that all ranks could allocate theirs. */
    if (cm_outbox_init(&post->outbox, team->size, err) && cm_outbox_init(&post->sent, team->size, err) &&
        cm_outbox_expect(&post->outbox, plan.outbox_size, err) &&
        cm_outbox_expect(&post->sent, plan.outbox_size, err))
        cm_buffer_reserve(&post->inbox, team->size > 1 ? plan.inbox_limit : 0, err);
    return cm_team_agree(team, err);
}

void cm_post_free(cm_post *post)
{
    if (post->under_way)
        MPI_Wait(&post->transfer, MPI_STATUS_IGNORE);
    cm_outbox_free(&post->outbox);
    cm_outbox_free(&post->sent);
    cm_buffer_free(&post->inbox);
    free(post->told);
    free(post->heard);
    free(post->numbers);
    cm_packer_free(post->packer);
    *post = (cm_post){0};
}

/* What goes through MPI of an outbox. A rank's own lane never does. */
static const cm_outbox *on_the_wire(const cm_post *post, const cm_outbox *outbox)
{
    return post->packer ? cm_packer_outbox(post->packer) : outbox;
}

static void write_envelopes(cm_post *post, const void *note, bool more, cm_error *err)
{
    const cm_team *team = post->team;
    const cm_outbox *outbox = on_the_wire(post, &post->outbox);
    if (outbox->bytes.length > INT_MAX)
        cm_error_set(err, CM_FAILED,
                     "one round would send more than 2 GiB from one rank; try a lower --chunk");
    size_t largest = 0;
    for (size_t rank = 0; rank < team->size; rank++)
        largest = CM_MAX(largest, rank == team->rank ? 0 : outbox->lanes[rank].length);
    for (size_t rank = 0; rank < team->size; rank++) {
        envelope *told = envelope_in(post, post->told, rank);
        *told = (envelope){rank == team->rank ? 0 : (uint32_t)outbox->lanes[rank].length, (uint32_t)largest,
                           !cm_ok(err), more};
        if (note)
            memcpy(told + 1, note, post->plan.note_size);
    }
}

static bool announce(cm_post *post, const void *note, bool *more, cm_error *err)
{
    cm_team *team = post->team;
    const cm_phase phase = cm_team_enter(team, CM_PHASE_EXCHANGE);
    if (post->packer) {
        cm_post_receive(post, err); /* which frees the packer's outbox */
        if (cm_ok(err))
            cm_packer_pack(post->packer, &post->outbox, team->rank, err);
    }
    write_envelopes(post, note, *more, err);
    MPI_Request request;
    const int size = (int)envelope_size(post);
    MPI_Ialltoall(post->told, size, MPI_BYTE, post->heard, size, MPI_BYTE, team->communicator, &request);
    /* A rank that is early has this to do in place of waiting. */
    cm_post_receive(post, err);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    bool failed = false;
    for (size_t rank = 0; rank < team->size; rank++) {
        failed |= heard_from(post, rank)->failed;
        *more |= heard_from(post, rank)->more;
    }
    cm_team_enter(team, phase);
    return !failed || cm_team_agree(team, err);
}

bool cm_post_announce(cm_post *post, const void *note, cm_error *err)
{
    return announce(post, note, &(bool){false}, err);
}

static void hand_over(cm_post *post, int turn, cm_error *err)
{
    const cm_mail_sink sink = post->plan.sink;
    for (size_t sender = 0; sender < post->team->size && cm_ok(err); sender++) {
        if (array(post, RECEIVE_TURNS)[sender] != turn)
            continue;
        cm_text message = {post->inbox.bytes + array(post, RECEIVE_OFFSETS)[sender],
                           (size_t)array(post, RECEIVE_COUNTS)[sender]};
        if (sender == post->team->rank)
            message = cm_outbox_lane(&post->sent, sender);
        else if (post->packer && !cm_packer_unpack(post->packer, &message, err))
            return;
        sink.take(sink.context, sender, message, err);
    }
}

void cm_post_receive(cm_post *post, cm_error *err)
{
    if (!post->under_way)
        return;
    const cm_phase phase = cm_team_enter(post->team, CM_PHASE_EXCHANGE);
    MPI_Wait(&post->transfer, MPI_STATUS_IGNORE);
    post->under_way = false;
    hand_over(post, 0, err);
    cm_team_enter(post->team, phase);
}

void cm_post_progress(cm_post *post)
{
    if (post->under_way)
        MPI_Test(&post->transfer, &(int){0}, MPI_STATUS_IGNORE);
}

/* Gives each sender a turn and a place in the inbox. Returns the number of turns. */
static int64_t plan_turns(cm_post *post, size_t *largest)
{
    int turn = 0;
    size_t filled = 0;
    for (size_t sender = 0; sender < post->team->size; sender++) {
        const size_t size = heard_from(post, sender)->size;
        if (filled && filled + size > post->plan.inbox_limit) {
            turn++;
            filled = 0;
        }
        array(post, RECEIVE_TURNS)[sender] = turn;
        array(post, SEND_TURNS)[sender] = 0;
        array(post, RECEIVE_OFFSETS)[sender] = (int)filled;
        filled += size;
        *largest = CM_MAX(*largest, filled);
    }
    return turn + 1;
}

static void start_turn(cm_post *post, int turn)
{
    const cm_outbox *outbox = on_the_wire(post, &post->sent);
    int *send_counts = array(post, SEND_COUNTS), *receive_counts = array(post, RECEIVE_COUNTS);
    for (size_t rank = 0; rank < post->team->size; rank++) {
        array(post, SEND_OFFSETS)[rank] = (int)outbox->lanes[rank].offset;
        send_counts[rank] =
            array(post, SEND_TURNS)[rank] == turn ? (int)envelope_in(post, post->told, rank)->size : 0;
        receive_counts[rank] =
            array(post, RECEIVE_TURNS)[rank] == turn ? (int)heard_from(post, rank)->size : 0;
        post->team->shuffle_bytes += (uint64_t)send_counts[rank];
    }
    MPI_Ialltoallv(outbox->bytes.bytes, send_counts, array(post, SEND_OFFSETS), MPI_BYTE, post->inbox.bytes,
                   receive_counts, array(post, RECEIVE_OFFSETS), MPI_BYTE, post->team->communicator,
                   &post->transfer);
}

/* When many ranks write to one, they take turns, so that its memory is bounded and no int overflows. */
static bool send_in_turns(cm_post *post, int64_t turns, size_t largest, cm_error *err)
{
    cm_buffer_reserve(&post->inbox, largest, err);
    if (!cm_team_agree_on_most(post->team, &turns, 1, err))
        return false;
    if (turns > 1)
        MPI_Alltoall(array(post, RECEIVE_TURNS), 1, MPI_INT, array(post, SEND_TURNS), 1, MPI_INT,
                     post->team->communicator);
    for (int turn = 0; turn < turns; turn++) {
        start_turn(post, turn);
        MPI_Wait(&post->transfer, MPI_STATUS_IGNORE);
        hand_over(post, turn, err);
    }
    return true;
}

/* Every rank comes to the same answer, since no inbox gets more than the largest message of each sender. */
static bool surely_fits(const cm_post *post)
{
    size_t bound = 0;
    for (size_t rank = 0; rank < post->team->size; rank++)
        bound += heard_from(post, rank)->largest;
    return bound <= post->plan.inbox_limit;
}

bool cm_post_send(cm_post *post, cm_error *err)
{
    const cm_phase phase = cm_team_enter(post->team, CM_PHASE_EXCHANGE);
    const cm_outbox received = post->sent;
    post->sent = post->outbox;
    post->outbox = received;
    cm_outbox_clear(&post->outbox);
    size_t largest = 0;
    const int64_t turns = plan_turns(post, &largest);
    post->under_way = surely_fits(post);
    if (post->under_way)
        start_turn(post, 0);
    const bool sent = post->under_way || send_in_turns(post, turns, largest, err);
    cm_team_enter(post->team, phase);
    return sent;
}

bool cm_post_deliver(cm_post *post, bool *more, cm_error *err)
{
    if (!announce(post, NULL, more, err) || !cm_post_send(post, err))
        return false;
    cm_post_receive(post, err);
    return true;
}

bool cm_post_all(cm_post *post, size_t round_bytes, cm_outbox_filler *fill, void *context, cm_error *err)
{
    size_t added = 1;
    for (bool more = true; more;) {
        for (size_t filled = 0; added && filled < round_bytes && cm_ok(err); filled += added)
            added = fill(context, &post->outbox, err);
        more = added > 0;
        if (!announce(post, NULL, &more, err) || !cm_post_send(post, err))
            return false;
    }
    cm_post_receive(post, err);
    return cm_team_agree(post->team, err);
}
