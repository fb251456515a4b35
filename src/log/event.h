/* An event, and its place in the input. */
#pragma once

#include "base/error.h"
#include "base/instant.h"
#include "base/text.h"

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

/* The largest ids of activities and of resources. */
#define CM_MOST_ACTIVITIES ((UINT32_C(1) << 20) - 1)
#define CM_MOST_RESOURCES ((UINT32_C(1) << 24) - 1)

/* The order of an event without an --order number: after all others. */
#define CM_NO_ORDER (~(cm_sum)0)

/* A row's verdict has two bits for each predicate that it fails: the upper one if that tests the resource. A
 * pair has those upper bits from the row that its resource comes from. */
#define CM_RESOURCE_VERDICTS UINT64_C(0xaaaaaaaaaaaaaaaa)
