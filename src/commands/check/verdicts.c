/* In each round rank 0 sends out some variants round-robin, the longest first, and each rank sends back the
 * verdicts on its batch in their order. */
#include "commands/check/verdicts.h"

#include <stdlib.h>

#include "base/notify.h"
#include "exchange/bell.h"
#include "exchange/post.h"

/* Large batches let the hard searches even out. They grow while rounds are short enough to show progress. */
#define FIRST_BATCH 4
#define LARGEST_BATCH 4096
#define SHORT_ROUND_SECONDS 5

typedef struct {
    cm_post post;
    cm_checker checker;
    cm_buffer traces, verdicts; /* of one batch */
    /* Rank 0 only */
    cm_conformance *result;
    size_t *chosen;
    size_t batch, chosen_count, chosen_capacity, sent;
    uint64_t sent_bytes;
} dispatcher;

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

static void choose_variants(dispatcher *d, cm_error *err)
{
    const cm_variant_log *log = d->result->log;
    uint64_t limit = d->sent_bytes + d->post.plan.inbox_limit;
    d->chosen_count = 0;
    while (d->sent < log->variant_count && d->chosen_count < d->batch * d->post.team->size &&
           d->sent_bytes <= limit && CM_RESERVE(d->chosen, d->chosen_capacity, d->chosen_count + 1, err)) {
        d->sent_bytes += bytes_of(&log->variants[d->sent]);
        d->chosen[d->chosen_count++] = d->sent++;
    }
    if (d->chosen_count)
        qsort_r(d->chosen, d->chosen_count, sizeof *d->chosen, longest_first, (void *)log->variants);
}

static void dispatch(dispatcher *d, cm_error *err)
{
    choose_variants(d, err);
    for (size_t rank = 0; rank < d->post.team->size; rank++) {
        d->traces.length = 0;
        for (size_t i = rank; i < d->chosen_count; i += d->post.team->size) {
            uint64_t length = d->result->log->variants[d->chosen[i]].length;
            cm_buffer_append(&d->traces, &length, sizeof length, err);
            cm_conformance_labels(d->result, d->chosen[i], &d->traces, err);
        }
        cm_outbox_append(&d->post.outbox, rank, cm_buffer_text(&d->traces), err);
    }
}

static bool check_batch(void *context, size_t sender, cm_text batch, cm_error *err)
{
    (void)sender;
    dispatcher *d = context;
    d->traces.length = 0; /* where the labels are aligned */
    if (!cm_buffer_append(&d->traces, batch.bytes, batch.length, err))
        return false;
    batch = cm_buffer_text(&d->traces);
    for (size_t at = 0; at < batch.length && cm_ok(err) && cm_work_goes_on(d->post.team, err);) {
        cm_labels trace = {(const void *)(batch.bytes + at + sizeof(uint64_t)), cm_load64(batch.bytes + at)};
        cm_check_trace(&d->checker, trace, &d->verdicts, err);
        at += sizeof(uint64_t) + trace.length * sizeof *trace.labels;
    }
    return cm_ok(err);
}

static bool take_verdicts(void *context, size_t sender, cm_text verdicts, cm_error *err)
{
    dispatcher *d = context;
    for (size_t i = sender; verdicts.length && cm_ok(err); i += d->post.team->size)
        cm_conformance_take(d->result, d->chosen[i], &verdicts, err);
    return cm_ok(err);
}

static bool run_round(dispatcher *d, bool *more, cm_error *err)
{
    if (d->result)
        dispatch(d, err);
    *more = d->result && d->sent < d->result->log->variant_count;
    d->verdicts.length = 0;
    d->post.plan.sink = (cm_mail_sink){check_batch, d};
    if (!cm_post_deliver(&d->post, more, err))
        return false;
    cm_outbox_append(&d->post.outbox, 0, cm_buffer_text(&d->verdicts), err);
    d->post.plan.sink = (cm_mail_sink){take_verdicts, d};
    return cm_post_deliver(&d->post, more, err);
}

bool cm_gather_verdicts(cm_workspace space, const cm_net *net, uint64_t max_states, cm_conformance *result,
                        const cm_observer *observer, cm_error *err)
{
    dispatcher d = {.result = space.team->rank == 0 ? result : NULL, .batch = FIRST_BATCH};
    cm_post_init(&d.post, space.team, (cm_post_plan){.inbox_limit = cm_workspace_round(space)}, err);
    cm_checker_open(&d.checker, net, max_states, space.memory, err);
    uint64_t all_bytes = 0;
    for (size_t v = 0; cm_ok(err) && d.result && v < result->log->variant_count; v++)
        all_bytes += bytes_of(&result->log->variants[v]);
    bool more = cm_team_agree(space.team, err);
    while (more) {
        double began = cm_team_seconds(space.team);
        if (!run_round(&d, &more, err))
            break;
        if (cm_team_seconds(space.team) - began < SHORT_ROUND_SECONDS)
            d.batch = CM_MIN(2 * d.batch, LARGEST_BATCH);
        cm_notify_progress(observer, "checking", d.sent_bytes, all_bytes);
    }
    cm_post_free(&d.post);
    cm_checker_free(&d.checker);
    cm_buffer_free(&d.traces);
    cm_buffer_free(&d.verdicts);
    free(d.chosen);
    return cm_team_agree(space.team, err);
}
