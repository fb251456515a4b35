/* Responses, with the headers that all of them carry. */
#pragma once

#include <microhttpd.h>

#include "server/server.h"

/* Zeroed is none yet. If memory ran out it has a status but no response, and sending it fails. */
typedef struct {
    unsigned status;
    struct MHD_Response *response;
} cm_reply;

/* Copies the text. */
cm_reply cm_reply_text(const char *media_type, cm_text text);

/* Takes over the spool, and leaves it empty. */
cm_reply cm_reply_spool(const char *media_type, cm_spool *spool);

/* {"error": message} */
cm_reply cm_reply_error(unsigned status, const char *message);

void cm_reply_free(cm_reply *reply);
