/* Scans a log: from its records, its store or the blocks that it holds. */
#include "base/memory.h"
#include "base/notify.h"
#include "exchange/bell.h"
#include "exchange/partner.h"
#include "load/cases/assembler.h"
#include "load/checkpoint/checkpoint.h"
#include "load/log.h"
#include "load/projector.h"
#include "load/stored.h"
#include "load/transitions.h"

/* A parcel for the partner is a list of buckets: a length of 32 bits, and that many bytes of records. */
#define LENGTH_SIZE 4
#define GOOD_PARCEL CM_MIB /* worth the wait for it, and still in the cache */

typedef struct {
    cm_job *job;
    cm_assembler assembler;
    uint64_t left, total; /* bytes of this rank's records */
    cm_buffer parcel;
    size_t parcel_room; /* the same on all ranks; 0 if they do not share */
} record_scan;

/* The last buckets go, and never more than stay. */
static void pack_parcel(record_scan *s, cm_bucket_list *list, cm_error *err)
{
    cm_buffer *parcel = &s->parcel;
    for (parcel->length = 0; list->next < list->end && parcel->length < GOOD_PARCEL; list->end--) {
        const uint64_t size = cm_buckets_size(list->buckets, list->end - 1);
        if (size == 0)
            continue;
        if (parcel->length + LENGTH_SIZE + size > CM_MIN(s->parcel_room, s->left - size) ||
            !cm_buffer_append(parcel, &(uint32_t){(uint32_t)size}, LENGTH_SIZE, err) ||
            !cm_buckets_read(list->buckets, list->end - 1, 0, size, parcel, err))
            return;
        s->left -= size;
        s->job->metrics.shared_buckets++;
    }
}

static void watch(void *context, cm_bucket_list *list, uint64_t size, cm_error *err)
{
    record_scan *s = context;
    cm_job *job = s->job;
    s->left -= size;
    if (s->parcel_room && cm_partner_is_idle(&job->team)) {
        pack_parcel(s, list, err);
        if (s->parcel.length && cm_ok(err))
            cm_partner_give(&job->team, cm_buffer_text(&s->parcel));
    }
    cm_notify_progress(&job->observer, "counting", (s->total - s->left) * job->team.size,
                       s->total * job->team.size);
    if (cm_checkpoint_stop_asked(job))
        cm_checkpoint_stop(job, err);
}

static void help_partner(record_scan *s, cm_error *err)
{
    char *parcel = s->parcel.bytes;
    for (size_t size; (size = cm_partner_ask(&s->job->team, parcel, s->parcel_room));)
        for (size_t at = 0; at < size && cm_ok(err); at += LENGTH_SIZE + cm_load32(parcel + at))
            cm_assemble_records(&s->assembler, (cm_text){parcel + at + LENGTH_SIZE, cm_load32(parcel + at)},
                                err);
}

/* Collective: notes the most events that a rank owns, over the mean. */
static void note_imbalance(cm_job *job, uint64_t owned)
{
    int64_t most = (int64_t)owned;
    cm_team_most(&job->team, &most, 1);
    cm_team_sum(&job->team, &owned, 1);
    job->metrics.imbalance = owned ? (double)most * (double)job->team.size / (double)owned : 1;
}

static void assemble_all(record_scan *s, const cm_buckets *buckets, cm_error *err)
{
    const cm_block_builder *builder = &s->assembler.builder;
    for (uint32_t bucket = 0; bucket < cm_buckets_count(buckets); bucket++)
        s->left = s->total += cm_buckets_size(buckets, bucket);
    s->assembler.watcher = (cm_assembly_watcher){watch, s};
    cm_assemble(&s->assembler, buckets, err);
    const uint64_t own = builder->events;
    if (s->parcel_room)
        help_partner(s, err);
    cm_team_enter(&s->job->team, CM_PHASE_REDUCING);
    note_imbalance(s->job, own + cm_partner_swap(&s->job->team, builder->events - own));
}

static bool scan_records(cm_log *log, cm_scan scan, cm_error *err)
{
    cm_job *job = log->job;
    record_scan s = {.job = job};
    cm_assembler_init(&s.assembler,
                      (cm_block_builder){.rules = &log->rules, .sink = scan.sink, .parts = scan.parts},
                      &job->scratch, cm_job_space(job, CM_SHARE_CASES).memory, err);
    s.parcel_room = scan.any_rank ? cm_assembler_most_at_once(&s.assembler) : 0;
    cm_buffer_reserve(&s.parcel, s.parcel_room, err);
    if (cm_team_agree(&job->team, err))
        assemble_all(&s, log->buckets, err);
    if (cm_team_agree(&job->team, err) && !log->is_counted)
        cm_book_transitions(log, &s.assembler.ledger, err);
    cm_assembler_free(&s.assembler);
    cm_buffer_free(&s.parcel);
    return cm_ok(err);
}

static bool scan_store(cm_log *log, cm_scan scan, cm_error *err)
{
    cm_stored_scan(log, scan, err);
    log->job->metrics.imbalance = 1; /* each rank reads an equal part */
    cm_team_enter(&log->job->team, CM_PHASE_REDUCING);
    return cm_team_agree(&log->job->team, err);
}

typedef struct {
    cm_log *log;
    cm_block_sink sink;
    size_t done;
} held_scan;

static bool take_held(void *context, const cm_block *block, cm_error *err)
{
    held_scan *s = context;
    cm_job *job = s->log->job;
    cm_notify_share(&job->observer, "counting", s->done++, s->log->held->count, s->log->files.size);
    return cm_work_goes_on(&job->team, err) && s->sink.take(s->sink.context, block, err);
}

static bool scan_held(cm_log *log, cm_scan scan, cm_error *err)
{
    held_scan s = {log, log->projector ? cm_projector_sink(log->projector, scan.sink, scan.parts) : scan.sink,
                   0};
    cm_block_store_scan(log->held, (cm_block_sink){take_held, &s}, err);
    cm_team_enter(&log->job->team, CM_PHASE_REDUCING);
    return cm_team_agree(&log->job->team, err);
}

bool cm_log_scan(cm_log *log, cm_scan scan, cm_error *err)
{
    cm_team_enter(&log->job->team, CM_PHASE_COUNTING);
    if (!(log->buckets ? scan_records : log->store ? scan_store : scan_held)(log, scan, err))
        return false;
    log->is_counted = true;
    log->rows.used = log->rows.read - log->rows.rejected - log->rows.filtered;
    return true;
}

static bool hold_block(void *held, const cm_block *block, cm_error *err)
{
    return cm_block_store_add(held, block, err);
}

bool cm_log_hold(cm_log *log, unsigned parts, cm_error *err)
{
    cm_job *job = log->job;
    cm_block_store *held = cm_allocate(1, sizeof *held, err);
    if (held)
        *held = cm_block_store_new(&job->scratch, cm_job_space(job, CM_SHARE_HELD).memory);
    const bool is_held =
        cm_team_agree(&job->team, err) && cm_log_scan(log, (cm_scan){{hold_block, held}, parts, false}, err);
    cm_log_drop_events(log);
    log->held = held;
    return is_held;
}
