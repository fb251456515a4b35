#include "server/reply.h"

#include <stdlib.h>

#include "base/json.h"

#define PIECE (256 * CM_KIB)

/* The page may run its own scripts and ask this server. It may load nothing else, and nobody may frame it. */
#define POLICY                                                                                               \
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data: blob:; " \
    "connect-src 'self'; worker-src blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

static cm_reply with_headers(unsigned status, const char *media_type, struct MHD_Response *response)
{
    const char *const headers[][2] = {
        {"Content-Type", media_type},          {"Content-Security-Policy", POLICY},
        {"X-Content-Type-Options", "nosniff"}, {"Referrer-Policy", "no-referrer"},
        {"Cache-Control", "no-store"},         {"Cross-Origin-Resource-Policy", "same-origin"},
    };
    for (size_t i = 0; response && i < CM_COUNT_OF(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    if (response && status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    return (cm_reply){status, response};
}

cm_reply cm_reply_text(const char *media_type, cm_text text)
{
    return with_headers(
        MHD_HTTP_OK, media_type,
        MHD_create_response_from_buffer(text.length, (void *)text.bytes, MHD_RESPMEM_MUST_COPY));
}

typedef struct {
    cm_spool spool;
    cm_spool_reader reader;
} sending;

static ssize_t send_piece(void *context, uint64_t sent, char *piece, size_t room)
{
    sending *body = context;
    cm_error err = {0};
    size_t length = CM_MIN(room, cm_spool_size(&body->spool) - sent);
    return cm_spool_next(&body->reader, piece, length, &err) ? (ssize_t)length
                                                             : MHD_CONTENT_READER_END_WITH_ERROR;
}

static void end_sending(void *context)
{
    sending *body = context;
    cm_spool_reader_free(&body->reader);
    cm_spool_free(&body->spool);
    free(body);
}

cm_reply cm_reply_spool(const char *media_type, cm_spool *spool)
{
    sending *body = malloc(sizeof *body);
    struct MHD_Response *response =
        body ? MHD_create_response_from_callback(cm_spool_size(spool), PIECE, send_piece, body, end_sending)
             : NULL;
    if (response) {
        *body = (sending){*spool, {.spool = &body->spool}};
        *spool = (cm_spool){0};
    } else {
        free(body);
        cm_spool_free(spool);
    }
    return with_headers(MHD_HTTP_OK, media_type, response);
}

cm_reply cm_reply_error(unsigned status, const char *message)
{
    json_t *object = json_pack("{so}", "error", cm_json_string(message));
    char *text = json_dumps(object, JSON_COMPACT);
    json_decref(object);
    struct MHD_Response *response =
        text ? MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_COPY) : NULL;
    free(text);
    return with_headers(status, CM_JSON, response);
}

void cm_reply_free(cm_reply *reply)
{
    if (reply->response)
        MHD_destroy_response(reply->response);
    *reply = (cm_reply){0};
}
