/* One request to explore, while all ranks work on it. It is a job of its own, to which the log is lent. */
#pragma once

#include "load/log.h"
#include "report/json.h"

typedef struct {
    cm_job job; /* its options are the question's, once it has some */
    cm_loan loan;
    const cm_options *start;
    json_t *request;    /* an object */
    cm_text attachment; /* the bytes after it */
    cm_options *asked, *options;

    /* The answer, on rank 0. JSON is written through `json`, and reaches the body with each flush. */
    json_t *notices;
    const char *media_type;
    cm_spool body;
    cm_buffer pending;
    cm_page_json json;
} cm_inquiry;

/* None of these is collective. All ranks have the request. */

bool cm_inquiry_read(cm_inquiry *inquiry, cm_text body, cm_error *err);
void cm_inquiry_free(cm_inquiry *inquiry);

/* Each is wrong usage if the request has something else under that key, and changes nothing if it lacks the
 * key. The text is borrowed. */
bool cm_inquiry_words(const cm_inquiry *inquiry, const char *key, cm_words *words, cm_error *err);
bool cm_inquiry_text(const cm_inquiry *inquiry, const char *key, const char **text, cm_error *err);
bool cm_inquiry_limit(const cm_inquiry *inquiry, size_t *limit, cm_error *err);

/* Moves the pending bytes to the body, `at_once` or if they are many. */
bool cm_inquiry_flush(cm_inquiry *inquiry, bool at_once, cm_error *err);

/* Adds the key "notices", and closes the object. */
void cm_inquiry_close_object(cm_inquiry *inquiry);

static inline bool cm_inquiry_answers(const cm_inquiry *inquiry)
{
    return inquiry->job.team.rank == 0;
}

/* Collective, and may be entered with an error: makes the job one of that command, with the request's
 * "arguments" and "model". They are parsed for the first command. A later one gets those of them that it
 * takes. */
bool cm_inquiry_turn_to(cm_inquiry *inquiry, cm_command command, cm_error *err);
