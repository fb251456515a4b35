/* A parcel for the partner is a list of buckets: a length of 32 bits, and that many bytes of records. */
#include "commands/load/visit.h"

#include "base/notify.h"
#include "exchange/partner.h"
#include "load/cases/assembler.h"
#include "load/checkpoint/checkpoint.h"

#define LENGTH_SIZE 4
#define GOOD_PARCEL CM_MIB /* worth the wait for it, and still in the cache */

typedef struct {
    cm_log *log;
    const cm_team *team;
    cm_assembler assembler;
    uint32_t next, end;   /* the buckets that are left */
    uint64_t left, total; /* their bytes, and those of all */
    cm_buffer parcel;
    size_t parcel_room; /* the same on all ranks; 0 if they do not share */
} visit;

/* The last buckets go, and never more than stay. */
static void pack_parcel(visit *v, cm_error *err)
{
    cm_buffer *parcel = &v->parcel;
    for (parcel->length = 0; v->next < v->end && parcel->length < GOOD_PARCEL; v->end--) {
        uint64_t size = cm_buckets_size(v->log->buckets, v->end - 1);
        if (size == 0)
            continue;
        if (parcel->length + LENGTH_SIZE + size > CM_MIN(v->parcel_room, v->left - size) ||
            !cm_buffer_append(parcel, &(uint32_t){(uint32_t)size}, LENGTH_SIZE, err) ||
            !cm_buckets_read(v->log->buckets, v->end - 1, 0, size, parcel, err))
            return;
        v->left -= size;
        v->log->job->metrics.shared_buckets++;
    }
}

static void feed_partner(visit *v, cm_error *err)
{
    if (!v->parcel_room || !cm_partner_is_idle(v->team))
        return;
    pack_parcel(v, err);
    if (v->parcel.length && cm_ok(err))
        cm_partner_give(v->team, cm_buffer_text(&v->parcel));
}

static void visit_own(visit *v, cm_error *err)
{
    cm_job *job = v->log->job;
    while (v->next < v->end && cm_ok(err)) {
        uint32_t bucket = v->log->visited_bucket = v->next++;
        uint64_t size = cm_buckets_size(v->log->buckets, bucket);
        if (size == 0)
            continue;
        v->left -= size;
        feed_partner(v, err);
        if (cm_ok(err))
            cm_assemble(&v->assembler, v->log->buckets, bucket, err);
        cm_notify_progress(&job->observer, "counting", (v->total - v->left) * v->team->size,
                           v->total * v->team->size);
        if (cm_checkpoint_stop_asked(job))
            cm_checkpoint_stop(job, err);
    }
}

static void help_partner(visit *v, cm_error *err)
{
    char *parcel = v->parcel.bytes;
    for (size_t size; (size = cm_partner_ask(v->team, parcel, v->parcel_room));)
        for (size_t at = 0; at < size && cm_ok(err); at += LENGTH_SIZE + cm_load32(parcel + at))
            cm_assemble_records(&v->assembler, (cm_text){parcel + at + LENGTH_SIZE, cm_load32(parcel + at)},
                                err);
}

static void prepare_to_share(visit *v, cm_error *err)
{
    int64_t least_room = -(int64_t)cm_assembler_most_at_once(&v->assembler);
    cm_buffer_reserve(&v->parcel, (size_t)-least_room, err);
    if (cm_team_agree_on_most(v->team, &least_room, 1, err))
        v->parcel_room = (size_t)-least_room;
}

cm_refinement cm_visit_buckets(cm_log *log, cm_case_sink sink, cm_error *err)
{
    cm_job *job = log->job;
    size_t memory = cm_job_space(job, CM_SHARE_CASES).memory;
    visit v = {log, &job->team, cm_assembler_new(log->case_rules, sink, &job->scratch, memory),
               .end = cm_buckets_count(log->buckets)};
    for (uint32_t bucket = 0; bucket < v.end; bucket++)
        v.total += cm_buckets_size(log->buckets, bucket);
    v.left = v.total;
    if (log->sharer.own_cases_end)
        prepare_to_share(&v, err);
    visit_own(&v, err);
    if (v.parcel_room) {
        log->sharer.own_cases_end(log->sharer.context);
        help_partner(&v, err);
    }
    cm_refinement counts = v.assembler.refiner.counts;
    cm_assembler_free(&v.assembler);
    cm_buffer_free(&v.parcel);
    return counts;
}
