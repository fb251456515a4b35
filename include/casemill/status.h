/* How a casemill call ended, and how a running job speaks to its caller. */
#ifndef CASEMILL_STATUS_H
#define CASEMILL_STATUS_H

#include <stdint.h>

/* The values are the program's exit statuses. */
typedef enum {
    CM_OK = 0,
    CM_FAILED = 1,  /* bad input, or a failed read or write */
    CM_USAGE = 2,   /* the options are wrong */
    CM_STOPPED = 75 /* stopped on request, with a checkpoint */
} cm_status;

/* Zeroed means no error. */
typedef struct {
    cm_status status;
    char message[2044];
} cm_error;

/* Any member may be NULL. Texts are valid during the call only. */
typedef struct {
    void *context;
    /* Rank 0 only: a guess or a warning, without a final line end. */
    void (*notice)(void *context, const char *text);
    /* Rank 0 only: `done` of `total` bytes of the named phase are finished. */
    void (*progress)(void *context, const char *phase, uint64_t done, uint64_t total);
    /* Rank 0 only: the answer of a command or its closing summary, in whole lines. That of explore is its
     * address. */
    void (*result)(void *context, const char *text);
    /* Every rank, once a round: non-zero asks a job with a checkpoint to save it and stop.
     * explore asks on rank 0, several times a second, and ends with CM_OK. */
    int (*should_stop)(void *context);
} cm_observer;

#endif
