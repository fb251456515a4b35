#include "commands/explore/session.h"

#include <stdlib.h>

#include "ask/question.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/notify.h"
#include "commands/check/model.h"
#include "formats/holidays.h"
#include "load/held.h"
#include "options/description.h"
#include "options/inquiry.h"
#include "report/report.h"
#include "time/hours.h"

#define MOST_NOTICES 100

void cm_session_note(json_t *notices, const char *text)
{
    json_t *notice = cm_json_string(text);
    bool is_new = json_array_size(notices) < MOST_NOTICES;
    for (size_t i = 0; is_new && i < json_array_size(notices); i++)
        is_new = !json_equal(notice, json_array_get(notices, i));
    if (is_new)
        json_array_append(notices, notice);
    json_decref(notice);
}

/* The user hears what the reading has to say, and so will every client. */
static void note(void *context, const char *text)
{
    cm_session *session = context;
    cm_session_note(session->notices, text);
    cm_notify(&session->user, "%s", text);
}

static void tell_progress(void *context, const char *phase, uint64_t done, uint64_t total)
{
    cm_notify_progress(&((cm_session *)context)->user, phase, done, total);
}

void cm_session_lend(const cm_session *session, cm_job *job, cm_loan *loan)
{
    const cm_job *own = session->job;
    *loan = (cm_loan){.log = &session->log,
                      .model = cm_buffer_text(&session->model),
                      .holidays = cm_buffer_text(&session->holidays)};
    *job = (cm_job){.options = own->options,
                    .team = cm_team_anew(&own->team),
                    .scratch = {.folder = own->scratch.folder},
                    .memory = session->spare_memory,
                    .loan = loan};
}

/* A model that is of no use is refused before the log is read. */
static bool read_model(cm_session *session, cm_error *err)
{
    const char *path = session->job->options->model;
    if (!path)
        return true;
    if (session->job->team.rank == 0)
        cm_read_model_file(path, &session->model, err);
    cm_job job;
    cm_loan loan;
    cm_check_model model = {0};
    cm_session_lend(session, &job, &loan);
    job.observer = session->job->observer;
    cm_check_model_load(&job, &model, err);
    cm_model_free(&model.file);
    return cm_ok(err);
}

static bool read_calendar(cm_session *session, cm_error *err)
{
    const cm_options *options = session->job->options;
    cm_hours hours = {0};
    for (size_t i = 0; i < options->hours.count && cm_ok(err); i++)
        cm_hours_add(&hours, options->hours.items[i], err);
    if (options->holidays && session->job->team.rank == 0 && cm_ok(err))
        cm_holidays_read(options, &session->job->observer, &session->holidays, err);
    return cm_team_agree(&session->job->team, err);
}

/* This first question also shows whether the options of the start suit the log. */
static bool count(cm_session *session, cm_error *err)
{
    cm_job job;
    cm_loan loan;
    cm_mined mined = {0};
    cm_session_lend(session, &job, &loan);
    job.observer = session->job->observer;
    cm_mine(&job, &(cm_question){.options = job.options, .tables = &(cm_words){0}}, &mined, err);
    session->events = mined.answer.totals.events;
    session->cases = mined.answer.totals.cases;
    cm_mined_free(&mined);
    return cm_ok(err);
}

static bool read_log(cm_session *session, cm_error *err)
{
    cm_job *job = session->job;
    if (!cm_log_load_to_lend(job, &session->log, err) || !count(session, err))
        return false;
    int64_t held = (int64_t)session->log.held->held, spilled = (int64_t)session->log.held->file.size;
    cm_team_most(&job->team, &held, 1);
    cm_team_most(&job->team, &spilled, 1);
    session->spare_memory = job->memory - (size_t)held;
    if (spilled) {
        cm_notify(&job->observer,
                  "a part of the log is asked from scratch; more --memory, or --keep, makes that quicker");
        cm_job_warn_of_scratch(job);
    }
    return true;
}

/* The name of the column that a role is in, or JSON's null. */
static json_t *role_name(const cm_catalog *catalog, uint32_t home)
{
    for (size_t column = 0; column < catalog->header.count; column++)
        if (catalog->homes[column] == home)
            return cm_json_text(cm_header_name(&catalog->header, column));
    return json_null();
}

static json_t *describe(const cm_session *session)
{
    const cm_options *options = session->job->options;
    const cm_log *log = &session->log;
    json_t *columns = json_array();
    for (uint32_t column = 0; column < log->schema.further_count; column++)
        cm_json_append(&columns, cm_json_text(cm_buffer_text(&log->schema.columns[column].name)));
    const cm_json_member members[] = {
        {"version", json_string(CM_VERSION)},
        {"name", cm_json_string(basename(log->files.paths.count == 1 ? log->files.paths.items[0]
                                                                     : options->inputs.items[0]))},
        {"events", cm_json_count(session->events)},
        {"cases", cm_json_count(session->cases)},
        {"timed", json_boolean(log->schema.timed)},
        {"timezone", cm_json_string(options->timezone ? options->timezone : "UTC")},
        {"arguments", cm_start_arguments(options)},
        {"model", options->model ? cm_start_model_arguments(options) : json_null()},
        {"columns", columns},
        {"roles", json_pack("{sososo}", "case", role_name(&log->catalog, CM_IN_CASE_IDS), "activity",
                            role_name(&log->catalog, CM_IN_ACTIVITIES), "resource",
                            role_name(&log->catalog, CM_IN_RESOURCES))},
        {"options", cm_describe_options()},
        {"notices", json_incref(session->notices)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

/* Rank 0 only. */
static void start_server(cm_session *session, bool (*has_route)(const char *name), cm_error *err)
{
    json_t *description = describe(session);
    session->description = json_dumps(description, JSON_COMPACT);
    json_decref(description);
    if (!session->description)
        cm_fail_memory(err);
    else if (cm_server_start(session->server,
                             (cm_site){cm_report_blank(), cm_text_of(session->description), has_route}, err))
        cm_notify_result(&session->job->observer, cm_server_address(session->server));
}

bool cm_session_open(cm_session *session, bool (*has_route)(const char *name), cm_error *err)
{
    cm_job *job = session->job;
    session->user = job->observer;
    session->spare_memory = job->memory;
    if (job->team.rank == 0) {
        session->notices = json_array();
        session->server = cm_server_open((uint16_t)job->options->port, err);
        job->observer = (cm_observer){.context = session, .notice = note, .progress = tell_progress};
    }
    const bool is_read = cm_team_agree(&job->team, err) && read_calendar(session, err) &&
                         read_model(session, err) && read_log(session, err);
    job->observer = session->user;
    if (is_read && job->team.rank == 0)
        start_server(session, has_route, err);
    return cm_team_agree(&job->team, err);
}

void cm_session_close(cm_session *session)
{
    cm_server_close(session->server);
    free(session->description);
    json_decref(session->notices);
    cm_buffer_free(&session->model);
    cm_buffer_free(&session->holidays);
    cm_log_free(&session->log);
}
