/* casemill explore */
#include "base/json.h"
#include "commands/commands.h"
#include "commands/explore/routes.h"
#include "commands/explore/session.h"
#include "exchange/bell.h"

#define BODY_IN_MEMORY (2 * CM_MIB)
#define MILLISECONDS_TO_STOP 50

static const struct {
    const char *name;
    bool (*answer)(cm_inquiry *inquiry, cm_error *err);
    const char *keys[3];
} routes[] = {
    {"query", cm_route_query, {"arguments", "tables"}},
    {"report", cm_route_report, {"arguments", "parts"}},
    {"cases", cm_route_cases, {"arguments", "find", "limit"}},
    {"case", cm_route_case, {"id"}},
    {"values", cm_route_values, {"column", "text", "limit"}},
    {"html", cm_route_html, {"arguments"}},
    {"table", cm_route_table, {"arguments", "table"}},
    {"events", cm_route_events, {"arguments"}},
    {"files", cm_route_files, {"arguments", "command", "model"}},
};

#define NO_ROUTE CM_COUNT_OF(routes)

static size_t find_route(const char *name)
{
    size_t route = 0;
    while (route < NO_ROUTE && strcmp(routes[route].name, name) != 0)
        route++;
    return route;
}

static bool has_route(const char *name)
{
    return find_route(name) != NO_ROUTE;
}

/* A misspelled "arguments" would quietly get the figures of the whole log. */
static bool check_keys(json_t *request, size_t route, cm_error *err)
{
    const char *const *known = routes[route].keys, *key;
    const json_t *value;
    json_object_foreach (request, key, value) {
        bool is_known = false;
        for (size_t i = 0; i < CM_COUNT_OF(routes->keys) && known[i]; i++)
            is_known |= strcmp(key, known[i]) == 0;
        if (!is_known)
            return cm_fail_usage(err, "%s has no key %s; it has such keys as \"%s\"", routes[route].name,
                                 cm_show(cm_text_of(key)).text, known[0]);
    }
    return true;
}

/* A request that is being answered. */
typedef struct {
    cm_session *session;
    cm_request *request; /* on rank 0 */
    cm_bell bell;
    cm_inquiry inquiry;
} turn;

static bool is_over(const cm_session *session)
{
    const cm_observer *observer = &session->job->observer;
    return observer->should_stop && observer->should_stop(observer->context);
}

static bool is_unwanted(void *context)
{
    const turn *t = context;
    return is_over(t->session) || cm_request_abandoned(t->request);
}

static void note(void *context, const char *text)
{
    cm_session_note(((turn *)context)->inquiry.notices, text);
}

static void tell_progress(void *context, const char *phase, uint64_t done, uint64_t total)
{
    cm_server_tell_progress(((turn *)context)->session->server, phase,
                            total ? (double)done / (double)total : 0);
}

static void begin_turn(turn *t, cm_error *err)
{
    cm_job *job = t->session->job;
    cm_inquiry *inquiry = &t->inquiry;
    *inquiry = (cm_inquiry){.start = job->options,
                            .notices = json_array(),
                            .media_type = CM_JSON,
                            .body = cm_spool_new(&job->scratch, BODY_IN_MEMORY),
                            .json = {.page = &inquiry->pending, .err = err}};
    cm_session_lend(t->session, &inquiry->job, &inquiry->loan);
    t->bell = (cm_bell){.is_unwanted = is_unwanted, .context = t};
    inquiry->job.team.bell = &t->bell;
    if (t->request)
        inquiry->job.observer = (cm_observer){.context = t, .notice = note, .progress = tell_progress};
}

/* Collective. A failure concerns only the client. */
static void answer(cm_session *session, cm_request *request, size_t route)
{
    cm_error err = {0};
    cm_buffer body = {0};
    turn t = {.session = session, .request = request};
    cm_inquiry *inquiry = &t.inquiry;
    const cm_team *team = &inquiry->job.team;
    begin_turn(&t, &err);
    if (request)
        cm_buffer_append(&body, cm_request_body(request).bytes, cm_request_body(request).length, &err);
    if (cm_team_broadcast_buffer(team, &body, &err) && cm_inquiry_read(inquiry, cm_buffer_text(&body), &err))
        check_keys(inquiry->request, route, &err);
    if (cm_team_agree(team, &err))
        routes[route].answer(inquiry, &err);
    cm_bell_finish(team);
    if (request && cm_ok(&err) && cm_inquiry_flush(inquiry, true, &err))
        cm_request_answer(request, inquiry->media_type, &inquiry->body);
    else if (request)
        cm_request_refuse(request, &err);
    cm_inquiry_free(inquiry);
    cm_buffer_free(&body);
}

static cm_request *await_request(cm_session *session)
{
    cm_request *request = NULL;
    while (!request && !is_over(session))
        request = cm_server_take(session->server, MILLISECONDS_TO_STOP);
    return request;
}

static void serve(cm_session *session)
{
    const cm_team *team = &session->job->team;
    for (;;) {
        cm_request *request = team->rank == 0 ? await_request(session) : NULL;
        size_t route = request ? find_route(cm_request_route(request)) : NO_ROUTE;
        cm_bell_wake(team);
        cm_team_broadcast(team, &route, sizeof route);
        if (route == NO_ROUTE)
            return;
        answer(session, request, route);
    }
}

bool cm_job_explore(cm_job *job, cm_error *err)
{
    cm_session session = {.job = job};
    if (cm_session_open(&session, has_route, err))
        serve(&session);
    cm_session_close(&session);
    return cm_ok(err);
}
