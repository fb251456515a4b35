/* Events and cases, as analyses see them. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Microseconds since 1970-01-01 UTC, within the years 1 to 9999. */
typedef int64_t cm_time;

#define CM_SECOND INT64_C(1000000)
#define CM_DAY (86400 * CM_SECOND)

/* The id of the empty resource name, in every numbering of resources. */
#define CM_NO_RESOURCE 0

typedef struct {
    cm_time start, end;
    uint32_t activity, resource;
} cm_event;

/* A row's place in the whole input: its file's index above its offset in that file's decoded bytes. */
typedef uint64_t cm_position;

#define CM_OFFSET_BITS 44
#define CM_MAX_FILES ((size_t)1 << (64 - CM_OFFSET_BITS))

static inline cm_position cm_position_of(size_t file, uint64_t offset)
{
    return (uint64_t)file << CM_OFFSET_BITS | offset;
}

static inline size_t cm_position_file(cm_position position)
{
    return position >> CM_OFFSET_BITS;
}

enum { CM_COMPLETION, CM_START };

/* The marks that speak of the resource. A pair has those of the row that its resource comes from. */
#define CM_RESOURCE_MARKS UINT64_C(0xaaaaaaaaaaaaaaaa)

/* What only some jobs need to know of an event. */
typedef struct {
    cm_sum order;         /* the --order number, mapped to an unsigned one in the same order */
    cm_position position; /* a pair has its start's */
    cm_position trace;    /* the XES trace that holds it, or 0 */
    uint64_t marks;       /* a bit for each condition that its row fails */
    cm_text instance;     /* concept:instance */
    cm_text payload;      /* further cells that the job asked to carry */
    uint32_t transition;  /* CM_COMPLETION, CM_START, or a higher number for each other one */
    uint32_t rows;        /* 2 for a pair, else 1 */
} cm_detail;

/* A case with its events in order, all borrowed. A case too large for memory comes as several stretches, one
 * after the other; any other is a single stretch that both opens and closes. No stretch is empty. */
typedef struct {
    cm_text id;
    const cm_event *events;
    const cm_detail *details; /* one per event, or NULL if the job has no use for them */
    size_t count;
    bool opens, closes;
} cm_case;

/* Takes a case, or a stretch of one, which is valid during the call only. Cases come in no particular order.
 * Never collective. */
typedef struct {
    bool (*take)(void *context, const cm_case *stretch, cm_error *err);
    void *context;
} cm_case_sink;
