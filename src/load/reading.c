#include "load/reading.h"

#include "base/notify.h"
#include "base/number.h"
#include "exchange/balance.h"
#include "load/checkpoint/checkpoint.h"
#include "load/checkpoint/stage.h"
#include "load/tuning.h"

/* Beside its bytes: its place in the dictionary, the numbering and the tally. */
#define BYTES_PER_NAME 160
/* A percentage of the budget. The tally and the least of the buckets need the rest. */
#define MOST_FOR_NAMES 70
#define SHORT_JOIN_SECONDS 10

typedef struct {
    cm_log *log;
    cm_job *job;
    cm_stage *stage;
    cm_shuffle shuffle;
    cm_intake *intake;
    cm_rounds rounds;
} reading;

static bool begin(reading *r, const cm_log_wishes *wishes, cm_error *err)
{
    cm_log *log = r->log;
    cm_job *job = r->job;
    uint32_t count = wishes->routed_as ? wishes->routed_as->bucket_count : cm_stage_buckets(r->stage);
    if (count == 0)
        count = cm_choose_buckets(job, &log->files);
    uint64_t chunk = CM_MIN(cm_choose_chunk(job, &log->files), cm_joins_largest_chunk(&log->joins));
    job->metrics.buckets = count;
    job->metrics.chunk_bytes = chunk;
    log->buckets = cm_buckets_new(count, count / (uint32_t)job->team.size, &job->scratch,
                                  cm_job_space(job, CM_SHARE_BUCKETS).memory, err);
    cm_intake_plan plan = {.options = job->options,
                           .survey = &log->survey,
                           .rules = log->time_rules,
                           .evidence = cm_ok(&r->stage->evidence) ? NULL : r->stage->evidence.message,
                           .positions = wishes->positions || !cm_files_arrive_in_order(&log->files),
                           .annotators = wishes->annotators,
                           .annotator_count = wishes->annotator_count,
                           .sieve = wishes->sieve,
                           .space = cm_job_space(job, CM_SHARE_REMARKS),
                           .shuffle = &r->shuffle,
                           .names = log->names};
    log->case_rules.records_have_details = cm_intake_adds_details(&plan);
    log->case_rules.records_have_positions = plan.positions;
    r->intake = cm_intake_new(plan, err);
    cm_shuffle_plan routes = {count, chunk, job->options->compress_shuffle, cm_buckets_sink(log->buckets)};
    if (!cm_shuffle_init(&r->shuffle, &job->team, routes, err))
        return false;
    if (wishes->routed_as)
        memcpy(r->shuffle.owners, wishes->routed_as->owners, count * sizeof *r->shuffle.owners);
    return cm_rounds_init(&r->rounds,
                          (cm_rounds_plan){&job->team, &log->files, job->options, &wishes->columns, chunk,
                                           cm_intake_consumer(r->intake), !cm_joins_read_twice(&log->joins)},
                          err);
}

static size_t size_of_names(const cm_log *log)
{
    size_t needed = 0;
    for (const cm_names *names = log->names; names < log->names + CM_NAME_KINDS; names++)
        needed += names->dictionary.bytes.length + names->dictionary.count * BYTES_PER_NAME;
    return needed;
}

bool cm_log_check_names(const cm_log *log, cm_error *err)
{
    return size_of_names(log) <= cm_job_space(log->job, MOST_FOR_NAMES).memory + 8 * CM_MIB ||
           cm_fail(err,
                   "every rank holds the names of all activities and resources, and those take too much of "
                   "its %s; "
                   "check that --activity and --resource name the right columns, or raise --memory",
                   cm_show_size(log->job->memory).text);
}

/* Every rank holds all names, and perhaps whole tables, so the buckets make way for them. */
static bool make_room_for_names(reading *r, cm_error *err)
{
    size_t room = cm_job_space(r->job, CM_SHARE_BUCKETS).memory, needed = size_of_names(r->log);
    size_t extras = cm_job_space(r->job, CM_SHARE_EXTRAS).memory;
    needed += CM_MAX(cm_joins_held(&r->log->joins), extras) - extras + r->log->files.memory_held;
    return cm_log_check_names(r->log, err) &&
           cm_buckets_limit(r->log->buckets, room - CM_MIN(needed, room - room / 8), err);
}

static bool resume(reading *r, cm_error *err)
{
    if (!cm_stage_resume_names(r->stage, r->intake, &r->rounds, err))
        return false;
    make_room_for_names(r, err);
    return cm_stage_resume_records(r->stage, err);
}

static bool read_rounds(reading *r, cm_error *err)
{
    cm_job *job = r->job;
    while (cm_rounds_next(&r->rounds, err)) {
        make_room_for_names(r, err);
        if (job->scratch.spilled_bytes)
            cm_job_warn_of_scratch(job);
        cm_notify_progress(&job->observer, "reading", r->rounds.consumed, r->log->files.size);
        if (!cm_stage_keep_up(r->stage, err))
            return false;
    }
    return cm_ok(err) && cm_files_check_unchanged(&job->team, &r->log->files, err) &&
           cm_stage_finish(r->stage, err);
}

static bool check_no_doubt_remains(reading *r, cm_error *err)
{
    cm_spool doubts = {0};
    cm_error first = {0};
    if (cm_remarks_finish(&r->intake->doubts, &doubts, err) &&
        cm_remarks_first(&doubts, r->log->files.paths.items, &first, err))
        cm_error_set(err, CM_FAILED,
                     "%s, and no date in the input tells whether the day or the month comes first; give "
                     "--day-first or --month-first",
                     first.message);
    cm_spool_free(&doubts);
    return cm_team_agree(&r->job->team, err);
}

static bool finish(reading *r, cm_error *err)
{
    cm_log *log = r->log;
    cm_metrics *metrics = &r->job->metrics;
    log->rows = r->intake->counts;
    log->empty_traces = r->rounds.empty_traces;
    cm_team_sum(&r->job->team, (uint64_t *)&log->rows, sizeof log->rows / sizeof(uint64_t));
    cm_team_sum(&r->job->team, &log->empty_traces, 1);
    log->dropped = log->rows.filtered;
    cm_joins_finish(&log->joins, &log->rows, &r->job->observer, metrics);
    metrics->input_bytes += log->files.size;
    metrics->rounds += r->rounds.count;
    metrics->vector_rows += r->rounds.vector_rows;
    metrics->libcsv_rows += r->rounds.libcsv_rows;
    return check_no_doubt_remains(r, err) && cm_remarks_finish(&r->intake->rejections, &log->rejections, err);
}

static bool settle_owners(reading *r, const cm_log_wishes *wishes, cm_error *err)
{
    cm_log *log = r->log;
    if (!wishes->routed_as && !cm_balance(&r->shuffle, log->buckets, &r->job->metrics.moved_buckets, err))
        return false;
    log->bucket_count = r->shuffle.plan.bucket_count;
    log->owners = r->shuffle.owners;
    r->shuffle.owners = NULL;
    return true;
}

static bool read_once(cm_log *log, const cm_log_wishes *wishes, cm_stage *stage, cm_error *err)
{
    reading r = {.log = log, .job = log->job, .stage = stage};
    if (!cm_ok(&stage->evidence))
        cm_notify(&log->job->observer, "dates have the %s first, as shown by %s",
                  log->time_rules.day_order == CM_DAY_FIRST ? "day" : "month", stage->evidence.message);
    cm_log_drop_records(log);
    for (cm_name_kind kind = 0; kind < CM_NAME_KINDS; kind++) {
        cm_names_free(&log->names[kind]);
        log->names[kind].kind = kind;
    }
    bool read = begin(&r, wishes, err) && resume(&r, err) &&
                cm_joins_attach(&log->joins, &r.rounds, &r.intake->slice_counts, err) &&
                read_rounds(&r, err) && finish(&r, err) && settle_owners(&r, wishes, err);
    cm_rounds_free(&r.rounds);
    cm_intake_free(r.intake);
    cm_shuffle_free(&r.shuffle);
    return read;
}

/* Nothing of a join is saved in a checkpoint, so a job that is asked to stop waits only for a short one. */
static void watch_join(void *job, const cm_rounds *rounds, cm_error *err)
{
    cm_notify_progress(&((cm_job *)job)->observer, "joining", rounds->consumed, rounds->plan.files->size);
    if (cm_team_seconds(rounds->plan.team) > SHORT_JOIN_SECONDS && cm_checkpoint_stop_asked(job))
        cm_checkpoint_stop(job, err);
}

bool cm_log_read(cm_log *log, const cm_log_wishes *wishes, cm_error *err)
{
    if (!cm_joins_load(&log->joins, log->files.size, (cm_round_watcher){watch_join, log->job}, err))
        return false;
    cm_stage stage = cm_stage_next(log);
    if (!read_once(log, wishes, &stage, err) &&
        (err->status == CM_FOUND_DAY_FIRST || err->status == CM_FOUND_MONTH_FIRST)) {
        log->time_rules.day_order = err->status == CM_FOUND_DAY_FIRST ? CM_DAY_FIRST : CM_MONTH_FIRST;
        cm_stage_restart(&stage);
        stage.evidence = *err;
        cm_error_clear(err);
        read_once(log, wishes, &stage, err);
    }
    cm_stage_free(&stage);
    return cm_ok(err);
}
