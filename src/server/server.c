#include "server/server.h"

#include <netinet/in.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "server/guard.h"
#include "server/queue.h"

#define API "/api/"
#define MOST_CONNECTIONS 512U
#define IDLE_SECONDS 60U
#define LARGEST_BODY (16 * CM_MIB)
#define ALL_BODIES (32 * CM_MIB)
/* A refused body is read to its end up to this size, as a client that is cut off may never see the reason. */
#define LARGEST_IGNORED_BODY (64 * CM_MIB)

struct cm_server {
    int listener;
    struct MHD_Daemon *daemon;
    char address[128];
    cm_token token;
    cm_site site;
    cm_queue queue;
    atomic_int percent_done;
    _Atomic(const char *) phase;

    /* Only the talking thread uses these. */
    cm_strangers strangers;
    size_t body_bytes;
};

static int socket_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

static const char *header(const cm_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

static cm_reply progress(cm_server *server)
{
    char text[128];
    const int percent = server->percent_done;
    snprintf(text, sizeof text, "{\"phase\":\"%.60s\",\"share\":%d.%02d}", server->phase, percent / 100,
             percent % 100);
    return cm_reply_text(CM_JSON, cm_text_of(text));
}

/* The reply that the headers alone decide, or none for a request that is to be queued. */
static cm_reply screen(cm_server *server, cm_request *request, const char *method, const char *path)
{
    if (!cm_host_is_local(header(request, MHD_HTTP_HEADER_HOST)))
        return cm_reply_error(MHD_HTTP_FORBIDDEN, "address this server as 127.0.0.1 or localhost");
    if (strcmp(path, "/") == 0 && strcmp(method, MHD_HTTP_METHOD_GET) == 0)
        return cm_reply_text("text/html; charset=utf-8", server->site.page);
    if (!cm_token_is_shown(&server->token, header(request, MHD_HTTP_HEADER_AUTHORIZATION)))
        return cm_reply_error(
            MHD_HTTP_UNAUTHORIZED,
            "the token is missing or wrong; use the whole address that casemill explore printed");
    cm_strangers_remove(&server->strangers, request->socket);

    const char *route = cm_text_starts_with(cm_text_of(path), API) ? path + strlen(API) : "";
    if (strcmp(method, MHD_HTTP_METHOD_POST) != 0)
        return cm_reply_error(MHD_HTTP_METHOD_NOT_ALLOWED, "ask with POST");
    if (strcmp(route, "log") == 0)
        return cm_reply_text(CM_JSON, server->site.description);
    if (strcmp(route, "progress") == 0)
        return progress(server);
    if (!server->site.has_route(route))
        return cm_reply_error(MHD_HTTP_NOT_FOUND, "there is no such route; questions go to /api/query");
    snprintf(request->route, sizeof request->route, "%s", route);
    return (cm_reply){0};
}

static cm_reply busy(void)
{
    return cm_reply_error(MHD_HTTP_SERVICE_UNAVAILABLE, "too many requests are waiting; try again");
}

static void receive(cm_server *server, cm_request *request, cm_text bytes)
{
    cm_error err = {0};
    if (request->received > LARGEST_BODY)
        request->reply = cm_reply_error(413, "a request may have at most 16 MiB");
    else if (server->body_bytes + bytes.length > ALL_BODIES ||
             !cm_buffer_append(&request->body, bytes.bytes, bytes.length, &err))
        request->reply = busy();
    else
        server->body_bytes += bytes.length;
}

/* Called for the headers, for each piece of the body, for its end, and again once the answer is there. */
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *piece, size_t *length,
                              void **state)
{
    (void)version;
    cm_server *server = context;
    cm_request *request = *state;
    if (!request) {
        if (!(*state = request = malloc(sizeof *request)))
            return MHD_NO;
        *request = (cm_request){.connection = connection, .socket = socket_of(connection)};
        request->reply = screen(server, request, method, path);
        return MHD_YES;
    }
    if (*length) {
        request->received += *length;
        if (!request->reply.status)
            receive(server, request, (cm_text){piece, *length});
        *length = 0;
        return request->received <= LARGEST_IGNORED_BODY ? MHD_YES : MHD_NO;
    }
    if (!request->reply.status) {
        if (cm_queue_add(&server->queue, request))
            return MHD_YES;
        request->reply = busy();
    }
    return MHD_queue_response(connection, request->reply.status, request->reply.response);
}

static void forget(void *context, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why)
{
    (void)connection, (void)why;
    cm_request *request = *state;
    if (!request)
        return;
    ((cm_server *)context)->body_bytes -= request->body.length;
    cm_buffer_free(&request->body);
    cm_reply_free(&request->reply);
    free(request);
    *state = NULL;
}

static void note_connection(void *context, struct MHD_Connection *connection, void **state,
                            enum MHD_ConnectionNotificationCode event)
{
    (void)state;
    cm_strangers *strangers = &((cm_server *)context)->strangers;
    if (event == MHD_CONNECTION_NOTIFY_STARTED)
        cm_strangers_add(strangers, socket_of(connection));
    else
        cm_strangers_remove(strangers, socket_of(connection));
}

static bool take_port(cm_server *server, uint16_t port, cm_error *err)
{
    struct sockaddr_in place = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    server->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    /* So that a server can follow at once on the port of one that has ended. */
    setsockopt(server->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (server->listener < 0 || bind(server->listener, (struct sockaddr *)&place, sizeof place) != 0 ||
        listen(server->listener, SOMAXCONN) != 0 ||
        getsockname(server->listener, (struct sockaddr *)&place, &(socklen_t){sizeof place}) != 0)
        return cm_fail_system(err, "cannot listen on port %u (without --port, a free one is taken)", port);
    snprintf(server->address, sizeof server->address, "http://127.0.0.1:%u/#token=%s\n",
             ntohs(place.sin_port), server->token.text);
    return true;
}

cm_server *cm_server_open(uint16_t port, cm_error *err)
{
    cm_server *server = cm_allocate(1, sizeof *server, err);
    if (!server)
        return NULL;
    server->listener = -1;
    server->phase = "waiting";
    server->queue = CM_EMPTY_QUEUE;
    if (cm_token_draw(&server->token, err) && take_port(server, port, err))
        return server;
    cm_server_close(server);
    return NULL;
}

bool cm_server_start(cm_server *server, cm_site site, cm_error *err)
{
    server->site = site;
    server->daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0, NULL, NULL, handle, server,
        MHD_OPTION_LISTEN_SOCKET, server->listener, MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, forget, server,
        MHD_OPTION_NOTIFY_CONNECTION, note_connection, server, MHD_OPTION_END);
    return server->daemon || cm_fail_system(err, "cannot start the server");
}

void cm_server_close(cm_server *server)
{
    if (!server)
        return;
    cm_queue_close(&server->queue);
    if (server->daemon)
        MHD_stop_daemon(server->daemon); /* closes the listener */
    else if (server->listener >= 0)
        close(server->listener);
    free(server);
}

const char *cm_server_address(const cm_server *server)
{
    return server->address;
}

cm_request *cm_server_take(cm_server *server, int milliseconds)
{
    cm_server_tell_progress(server, "waiting", 0);
    return cm_queue_take(&server->queue, milliseconds);
}

void cm_server_tell_progress(cm_server *server, const char *phase, double share)
{
    server->phase = phase;
    server->percent_done = (int)(CM_MIN(share, 1) * 100);
}
