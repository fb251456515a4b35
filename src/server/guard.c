#include "server/guard.h"

#include <stdio.h>
#include <sys/random.h>
#include <sys/socket.h>

#include "base/text.h"

#define SCHEME "Bearer "

bool cm_token_draw(cm_token *token, cm_error *err)
{
    unsigned char bytes[sizeof token->text / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return cm_fail_system(err, "cannot draw a random token");
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(token->text + 2 * i, 3, "%02x", bytes[i]);
    return true;
}

bool cm_token_is_shown(const cm_token *token, const char *authorization)
{
    size_t length = strlen(token->text);
    if (!authorization || strlen(authorization) != strlen(SCHEME) + length ||
        !cm_text_starts_with_folded(cm_text_of(authorization), cm_text_of(SCHEME)))
        return false;
    /* Every byte is compared, so that the time does not tell how much of a guess was right. */
    volatile int differences = 0;
    for (size_t i = 0; i < length; i++)
        differences |= token->text[i] ^ authorization[strlen(SCHEME) + i];
    return differences == 0;
}

bool cm_host_is_local(const char *host)
{
    if (!host)
        return false;
    cm_text name = {host, strcspn(host, ":")};
    const char *port = host + name.length + (host[name.length] == ':');
    return port[strspn(port, "0123456789")] == '\0' && (cm_text_equal(name, cm_text_of("127.0.0.1")) ||
                                                        cm_text_equal_folded(name, cm_text_of("localhost")));
}

void cm_strangers_add(cm_strangers *strangers, int socket)
{
    int *oldest = &strangers->sockets[strangers->next++ % CM_COUNT_OF(strangers->sockets)];
    if (*oldest)
        shutdown(*oldest - 1, SHUT_RDWR);
    *oldest = socket + 1;
}

void cm_strangers_remove(cm_strangers *strangers, int socket)
{
    for (size_t i = 0; i < CM_COUNT_OF(strangers->sockets); i++)
        if (strangers->sockets[i] == socket + 1)
            strangers->sockets[i] = 0;
}
