#include "load/reading.h"

#include "base/notify.h"
#include "base/number.h"
#include "load/balance.h"
#include "load/checkpoint/checkpoint.h"
#include "load/checkpoint/stage.h"
#include "load/tuning.h"

/* A percentage of the budget. The tally and the least of the buckets need the rest. */
#define MOST_FOR_NAMES 70
#define SHORT_JOIN_SECONDS 10

typedef struct {
    cm_log *log;
    cm_job *job;
    const cm_load_plan *plan;
    const cm_column_map *columns;
    cm_stage *stage;
    cm_router router;
    cm_intake *intake;
    cm_rounds rounds;
} reading;

static cm_record_layout choose_layout(const reading *r)
{
    const cm_survey *survey = &r->log->survey;
    return cm_record_lay_out((cm_record_layout){.end = survey->has[CM_ROLE_END_TIME],
                                                .lifecycle = survey->has[CM_ROLE_LIFECYCLE],
                                                .order = survey->has[CM_ROLE_ORDER],
                                                .position = r->columns->projection->positions ||
                                                            !cm_files_arrive_in_order(&r->log->files),
                                                .trace = survey->traced,
                                                .verdict = r->plan->predicate.verdicts_travel});
}

static bool begin(reading *r, cm_error *err)
{
    cm_log *log = r->log;
    cm_job *job = r->job;
    const uint32_t count =
        r->plan->bucket_count ? r->plan->bucket_count : cm_choose_buckets(job, &log->files);
    const uint64_t chunk = CM_MIN(cm_choose_chunk(job, &log->files), cm_joins_largest_chunk(&log->joins));
    job->metrics.buckets = count * job->team.size;
    job->metrics.chunk_bytes = chunk;
    log->rules.layout = choose_layout(r);
    log->buckets =
        cm_buckets_new(count, count, &job->scratch, cm_job_space(job, CM_SHARE_BUCKETS).memory, err);
    cm_dictionaries_init(&log->dictionaries, log->schema.named_end, err);
    r->router = (cm_router){.layout = log->rules.layout, .buckets = log->buckets, .round_bytes = chunk};
    r->intake = cm_intake_new(
        (cm_intake_plan){.options = job->options,
                         .survey = &log->survey,
                         .rules = log->time_rules,
                         .evidence = cm_ok(&r->stage->evidence) ? NULL : r->stage->evidence.message,
                         .columns = r->columns,
                         .predicate = r->plan->predicate,
                         .space = cm_job_space(job, CM_SHARE_REMARKS),
                         .router = &r->router,
                         .dictionaries = &log->dictionaries},
        err);
    cm_router_emulate(&r->router, job->options->lanes, job->team.size, err);
    return cm_router_init(&r->router, &job->team,
                          (cm_post_plan){.note_size = sizeof(cm_intake_note),
                                         .compress = job->options->compress_shuffle},
                          err) &&
           cm_rounds_init(&r->rounds,
                          (cm_rounds_plan){&job->team, &log->files, job->options, &log->wanted, chunk,
                                           cm_intake_consumer(r->intake), !cm_joins_read_twice(&log->joins)},
                          err);
}

bool cm_log_check_names(const cm_log *log, cm_error *err)
{
    return cm_dictionaries_size(&log->dictionaries) <=
               cm_job_space(log->job, MOST_FOR_NAMES).memory + 8 * CM_MIB ||
           cm_fail(err,
                   "every rank holds the names of all activities and resources, and those take too much of "
                   "its %s; "
                   "check that --activity and --resource name the right columns, or raise --memory",
                   cm_show_size(log->job->memory).text);
}

/* Every rank holds all names, and perhaps whole tables, so the buckets make way for them. */
static bool make_room_for_names(reading *r, cm_error *err)
{
    size_t room = cm_job_space(r->job, CM_SHARE_BUCKETS).memory,
           needed = cm_dictionaries_size(&r->log->dictionaries);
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
    if (!cm_ok(err))
        return false;
    cm_post_receive(&r->router.post, err);
    return cm_team_agree(&job->team, err) && cm_files_check_unchanged(&job->team, &r->log->files, err) &&
           cm_stage_finish(r->stage, err);
}

static bool check_no_doubt_remains(reading *r, cm_error *err)
{
    cm_spool doubts = {0};
    cm_error first = {0};
    if (cm_remarks_finish(&r->intake->doubts, &doubts, err) &&
        cm_remarks_first(&doubts, &r->log->files, &first, err))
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
    log->quality.empty_traces = r->rounds.empty_traces;
    cm_team_sum(&r->job->team, (uint64_t *)&log->rows, sizeof log->rows / sizeof(uint64_t));
    cm_team_sum(&r->job->team, &log->quality.empty_traces, 1);
    log->quality.no_start = log->rows.no_start;
    cm_joins_finish(&log->joins, &log->rows, &r->job->observer, metrics);
    metrics->input_bytes += log->files.size;
    metrics->rounds += r->rounds.count;
    metrics->vector_rows += r->rounds.vector_rows;
    metrics->libcsv_rows += r->rounds.libcsv_rows;
    return check_no_doubt_remains(r, err) && cm_remarks_finish(&r->intake->rejections, &log->rejections, err);
}

/* Sets *finding as in cm_rounds. */
static bool read_once(reading r, int *finding, cm_error *err)
{
    cm_log *log = r.log;
    if (!cm_ok(&r.stage->evidence))
        cm_notify(&r.job->observer, "dates have the %s first, as shown by %s",
                  log->time_rules.day_order == CM_DAY_FIRST ? "day" : "month", r.stage->evidence.message);
    cm_log_drop_events(log);
    cm_dictionaries_free(&log->dictionaries);
    const bool read = begin(&r, err) && resume(&r, err) &&
                      cm_joins_attach(&log->joins, &r.rounds, &r.intake->slice_counts, err) &&
                      read_rounds(&r, err) && finish(&r, err) &&
                      (r.plan->stays_put || cm_balance(&r.router, &r.job->metrics.moved_buckets, err));
    *finding = r.rounds.finding;
    cm_rounds_free(&r.rounds);
    cm_intake_free(r.intake);
    cm_router_free(&r.router);
    return read;
}

/* Nothing of a join is saved in a checkpoint, so a job that is asked to stop waits only for a short one. */
static void watch_join(void *job, const cm_rounds *rounds, cm_error *err)
{
    cm_notify_progress(&((cm_job *)job)->observer, "joining", rounds->consumed, rounds->plan.files->size);
    if (cm_team_seconds(rounds->plan.team) > SHORT_JOIN_SECONDS && cm_checkpoint_stop_asked(job))
        cm_checkpoint_stop(job, err);
}

bool cm_log_read(cm_log *log, const cm_load_plan *plan, const cm_column_map *columns, cm_error *err)
{
    if (!cm_joins_load(&log->joins, log->files.size, (cm_round_watcher){watch_join, log->job}, err))
        return false;
    cm_stage stage = cm_stage_next(log);
    const reading r = {.log = log, .job = log->job, .plan = plan, .columns = columns, .stage = &stage};
    int day_order;
    if (!read_once(r, &day_order, err) && day_order != CM_DAY_ORDER_UNKNOWN) {
        log->time_rules.day_order = (cm_day_order)day_order;
        cm_stage_restart(&stage);
        stage.evidence = *err;
        cm_error_clear(err);
        read_once(r, &day_order, err);
    }
    cm_stage_free(&stage);
    return cm_ok(err);
}
