/* In each round rank 0 deals out some variants like cards, the longest first, and the ranks send back their
 * verdicts in the order of their hands. */
#include "commands/check/verdicts.h"

#include <stdlib.h>

#include "base/notify.h"
#include "exchange/post.h"

/* Large hands let the hard searches even out. They grow while rounds are short enough to show progress. */
#define FIRST_HAND 4
#define LARGEST_HAND 4096
#define SHORT_ROUND_SECONDS 5

typedef struct {
    cm_post post;
    cm_checker checker;
    cm_buffer cards, verdicts; /* of one hand */
    /* Rank 0 only */
    cm_conformance *result;
    size_t *deck;
    size_t hand, deck_size, deck_capacity, dealt;
    uint64_t dealt_bytes;
} dealer;

static int longest_first(const void *left, const void *right, void *variants)
{
    size_t a = *(const size_t *)left, b = *(const size_t *)right;
    const cm_variant *all = variants;
    return all[a].length != all[b].length ? CM_COMPARE(all[b].length, all[a].length) : CM_COMPARE(a, b);
}

static uint64_t bytes_of(const cm_variant *variant)
{
    return sizeof(uint64_t) + variant->length * sizeof *variant->steps;
}

static void fill_deck(dealer *d, cm_error *err)
{
    const cm_variant_log *log = d->result->log;
    uint64_t limit = d->dealt_bytes + d->post.plan.inbox_limit;
    d->deck_size = 0;
    while (d->dealt < log->variant_count && d->deck_size < d->hand * d->post.team->size &&
           d->dealt_bytes <= limit && CM_RESERVE(d->deck, d->deck_capacity, d->deck_size + 1, err)) {
        d->dealt_bytes += bytes_of(&log->variants[d->dealt]);
        d->deck[d->deck_size++] = d->dealt++;
    }
    if (d->deck_size)
        qsort_r(d->deck, d->deck_size, sizeof *d->deck, longest_first, (void *)log->variants);
}

static void deal(dealer *d, cm_error *err)
{
    fill_deck(d, err);
    for (size_t rank = 0; rank < d->post.team->size; rank++) {
        d->cards.length = 0;
        for (size_t card = rank; card < d->deck_size; card += d->post.team->size) {
            uint64_t length = d->result->log->variants[d->deck[card]].length;
            cm_buffer_append(&d->cards, &length, sizeof length, err);
            cm_conformance_labels(d->result, d->deck[card], &d->cards, err);
        }
        cm_outbox_append(&d->post.outbox, rank, cm_buffer_text(&d->cards), err);
    }
}

static bool check_hand(void *context, size_t sender, cm_text hand, cm_error *err)
{
    (void)sender;
    dealer *d = context;
    d->cards.length = 0; /* where the labels are aligned */
    if (!cm_buffer_append(&d->cards, hand.bytes, hand.length, err))
        return false;
    hand = cm_buffer_text(&d->cards);
    for (size_t at = 0; at < hand.length && cm_ok(err);) {
        cm_labels trace = {(const void *)(hand.bytes + at + sizeof(uint64_t)), cm_load64(hand.bytes + at)};
        cm_check_trace(&d->checker, trace, &d->verdicts, err);
        at += sizeof(uint64_t) + trace.length * sizeof *trace.labels;
    }
    return cm_ok(err);
}

static bool take_verdicts(void *context, size_t sender, cm_text verdicts, cm_error *err)
{
    dealer *d = context;
    for (size_t card = sender; verdicts.length && cm_ok(err); card += d->post.team->size)
        cm_conformance_take(d->result, d->deck[card], &verdicts, err);
    return cm_ok(err);
}

static bool play_round(dealer *d, bool *more, cm_error *err)
{
    if (d->result)
        deal(d, err);
    *more = d->result && d->dealt < d->result->log->variant_count;
    d->verdicts.length = 0;
    d->post.plan.sink = (cm_mail_sink){check_hand, d};
    if (!cm_post_deliver(&d->post, more, err))
        return false;
    cm_outbox_append(&d->post.outbox, 0, cm_buffer_text(&d->verdicts), err);
    d->post.plan.sink = (cm_mail_sink){take_verdicts, d};
    return cm_post_deliver(&d->post, more, err);
}

bool cm_gather_verdicts(cm_workspace space, const cm_net *net, uint64_t max_states, cm_conformance *result,
                        const cm_observer *observer, cm_error *err)
{
    dealer d = {.result = space.team->rank == 0 ? result : NULL, .hand = FIRST_HAND};
    cm_post_init(&d.post, space.team, (cm_post_plan){.inbox_limit = cm_workspace_round(space)}, err);
    cm_checker_open(&d.checker, net, max_states, space.memory, err);
    uint64_t all_bytes = 0;
    for (size_t v = 0; cm_ok(err) && d.result && v < result->log->variant_count; v++)
        all_bytes += bytes_of(&result->log->variants[v]);
    bool more = cm_team_agree(space.team, err);
    while (more) {
        double began = cm_team_seconds(space.team);
        if (!play_round(&d, &more, err))
            break;
        if (cm_team_seconds(space.team) - began < SHORT_ROUND_SECONDS)
            d.hand = CM_MIN(2 * d.hand, LARGEST_HAND);
        cm_notify_progress(observer, "checking", d.dealt_bytes, all_bytes);
    }
    cm_post_free(&d.post);
    cm_checker_free(&d.checker);
    cm_buffer_free(&d.cards);
    cm_buffer_free(&d.verdicts);
    free(d.deck);
    return cm_team_agree(space.team, err);
}
