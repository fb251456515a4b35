#include "server/queue.h"

#include <poll.h>
#include <time.h>

const char *cm_request_route(const cm_request *request)
{
    return request->route;
}

cm_text cm_request_body(const cm_request *request)
{
    return cm_buffer_text(&request->body);
}

bool cm_request_abandoned(const cm_request *request)
{
    return poll(&(struct pollfd){.fd = request->socket, .events = POLLRDHUP}, 1, 0) > 0;
}

static void hand_back(cm_request *request, cm_reply reply)
{
    request->reply = reply;
    MHD_resume_connection(request->connection);
}

void cm_request_answer(cm_request *request, const char *media_type, cm_spool *body)
{
    hand_back(request, cm_reply_spool(media_type, body));
}

void cm_request_refuse(cm_request *request, const cm_error *cause)
{
    const unsigned status = cause->status == CM_STOPPED ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_BAD_REQUEST;
    hand_back(request, cm_reply_error(status, cause->message));
}

/* Those whose clients have left take no place from the others. The caller holds the lock. */
static void drop_unwanted(cm_queue *queue)
{
    size_t kept = 0;
    for (size_t i = 0; i < queue->count; i++) {
        cm_request *request = queue->requests[i];
        if (queue->closed || cm_request_abandoned(request))
            hand_back(request, cm_reply_error(MHD_HTTP_SERVICE_UNAVAILABLE, "the question was cancelled"));
        else
            queue->requests[kept++] = request;
    }
    queue->count = kept;
}

bool cm_queue_add(cm_queue *queue, cm_request *request)
{
    pthread_mutex_lock(&queue->lock);
    drop_unwanted(queue);
    bool has_room = !queue->closed && queue->count < CM_COUNT_OF(queue->requests);
    if (has_room) {
        MHD_suspend_connection(request->connection);
        queue->requests[queue->count++] = request;
        pthread_cond_signal(&queue->arrival);
    }
    pthread_mutex_unlock(&queue->lock);
    return has_room;
}

static struct timespec from_now(int milliseconds)
{
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    long nanoseconds = time.tv_nsec + milliseconds * 1000000L;
    return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

cm_request *cm_queue_take(cm_queue *queue, int milliseconds)
{
    struct timespec deadline = from_now(milliseconds);
    pthread_mutex_lock(&queue->lock);
    if (!queue->count)
        pthread_cond_timedwait(&queue->arrival, &queue->lock, &deadline);
    drop_unwanted(queue);
    cm_request *oldest = queue->count ? queue->requests[0] : NULL;
    if (oldest)
        memmove(queue->requests, queue->requests + 1, --queue->count * sizeof *queue->requests);
    pthread_mutex_unlock(&queue->lock);
    return oldest;
}

void cm_queue_close(cm_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->closed = true;
    drop_unwanted(queue);
    pthread_mutex_unlock(&queue->lock);
}
