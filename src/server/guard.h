/* Who may ask. The machine's other users can connect too, and so can any site that the user's browser visits.
 */
#pragma once

#include "base/error.h"

typedef struct {
    char text[2 * 24 + 1]; /* 24 random bytes, in hexadecimal */
} cm_token;

bool cm_token_draw(cm_token *token, cm_error *err);

/* These take a header's value, or NULL if it is absent. */
bool cm_token_is_shown(const cm_token *token, const char *authorization);

/* A site that points its own name at 127.0.0.1 gives itself away by that name. Any port will do, since ssh
 * may forward from another. */
bool cm_host_is_local(const char *host);

/* The newest connections that have not shown the token. When there are too many the oldest is cut, so that
 * strangers cannot use up the server's connections. Zeroed is empty. */
typedef struct {
    int sockets[128]; /* each plus one, and 0 for a free place */
    unsigned next;
} cm_strangers;

void cm_strangers_add(cm_strangers *strangers, int socket);
void cm_strangers_remove(cm_strangers *strangers, int socket);
