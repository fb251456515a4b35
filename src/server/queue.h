/* The requests that wait for an answer. They pass from the thread that talks to the one that answers. */
#pragma once

#include <pthread.h>

#include "server/reply.h"
#include "server/server.h"

/* It belongs to the answering thread for as long as its connection is suspended. */
struct cm_request {
    struct MHD_Connection *connection;
    int socket;
    char route[16];
    cm_buffer body;
    size_t received; /* also counts what is thrown away, after a refusal */
    cm_reply reply;
};

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t arrival;
    cm_request *requests[32]; /* the oldest first */
    size_t count;
    bool closed;
} cm_queue;

#define CM_EMPTY_QUEUE ((cm_queue){.lock = PTHREAD_MUTEX_INITIALIZER, .arrival = PTHREAD_COND_INITIALIZER})

/* Suspends the request's connection. False if there is no room. */
bool cm_queue_add(cm_queue *queue, cm_request *request);

cm_request *cm_queue_take(cm_queue *queue, int milliseconds);

/* Refuses all that wait, and all to come. */
void cm_queue_close(cm_queue *queue);
