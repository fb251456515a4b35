/* What explore keeps from its start to its end: the log, all other files that questions need, and the server.
 */
#pragma once

#include "load/log.h"
#include "server/server.h"

/* Set the job, and zero the rest. */
typedef struct {
    cm_job *job;
    cm_log log;
    cm_buffer model, holidays;
    uint64_t events, cases;
    size_t spare_memory; /* of the budget, beside the log */

    /* On rank 0 */
    cm_observer user;
    json_t *notices;
    cm_server *server;
    char *description;
} cm_session;

/* Collective: reads all files, starts the server, and tells its address. It must not move afterwards. Close
 * it also after a failure. */
bool cm_session_open(cm_session *session, bool (*has_route)(const char *name), cm_error *err);
void cm_session_close(cm_session *session);

/* Not collective: fills in the job of one question, which has no observer and needs no closing. */
void cm_session_lend(const cm_session *session, cm_job *job, cm_loan *loan);

/* Adds a notice to an array, unless it is there: a question may run two commands on one selection. */
void cm_session_note(json_t *notices, const char *text);
