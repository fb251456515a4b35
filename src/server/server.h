/* HTTP for one user on the loopback address. A thread of libmicrohttpd does all the talking, so that a slow
 * client holds up nobody. It queues the requests that pass its guards, and the caller answers them in turn.
 * Nothing here is collective. */
#pragma once

#include "spill/spool.h"

#define CM_JSON "application/json"

typedef struct cm_server cm_server;
typedef struct cm_request cm_request;

/* What the server answers by itself, also while the caller is busy. The texts are borrowed. */
typedef struct {
    cm_text page;                        /* GET /, which needs no token and so must hold no data */
    cm_text description;                 /* POST /api/log, as JSON */
    bool (*has_route)(const char *name); /* whether the caller answers POST /api/NAME */
} cm_site;

/* Takes the port, or a free one for 0, and draws the token. Clients wait until the start. */
cm_server *cm_server_open(uint16_t port, cm_error *err);
bool cm_server_start(cm_server *server, cm_site site, cm_error *err);

/* Refuses the requests that still wait. The one that was taken must have been answered. NULL is fine. */
void cm_server_close(cm_server *server);

/* With the token, and a line end. */
const char *cm_server_address(const cm_server *server);

/* The oldest request, or NULL if none comes within so many milliseconds. */
cm_request *cm_server_take(cm_server *server, int milliseconds);

/* What POST /api/progress tells of the request that was taken: a static word, and a share from 0 to 1. */
void cm_server_tell_progress(cm_server *server, const char *phase, double share);

const char *cm_request_route(const cm_request *request);
cm_text cm_request_body(const cm_request *request);

/* Whether the client has hung up, which is how it cancels. */
bool cm_request_abandoned(const cm_request *request);

/* Either ends the request. The first takes over the spool. */
void cm_request_answer(cm_request *request, const char *media_type, cm_spool *body);
void cm_request_refuse(cm_request *request, const cm_error *cause);
