/* What the writers and the readers of converted logs agree on. docs/convert.md describes the formats. */
#pragma once

#include <stddef.h>

/* A table starts with these columns, and ends with the order. */
#define CM_EXPORT_FRONT "case,activity,start,end,resource"
#define CM_EXPORT_ORDER "casemill:order"

#define CM_EXPORT_SUSPENDED "casemill:suspended" /* before it, if any work rested */
enum {
    CM_EXPORT_CASE,
    CM_EXPORT_ACTIVITY,
    CM_EXPORT_START,
    CM_EXPORT_END,
    CM_EXPORT_RESOURCE,
    CM_EXPORT_FURTHER
};

static inline const char *cm_export_front_name(size_t column)
{
    return (const char *const[]){"case", "activity", "start", "end", "resource"}[column];
}

/* In XES, events that take time have their start under this key and their end under the standard one. */
#define CM_EXPORT_XES_START "start_timestamp"

/* The attribute that marks an event store, and holds the version of its format. */
#define CM_STORE_MARK "casemill_event_store"
#define CM_STORE_VERSION 2

/* A list of lengths tells the sum of each block of this many, so that a reader can start anywhere. */
#define CM_STORE_BLOCK 8192

/* The form of a further column in a store is a sum of these. */
enum { CM_STORE_PER_CASE = 1, CM_STORE_CODED = 2, CM_STORE_FORMS = 4 };

/* Of a coded column. So each has a code in a packed cell too. */
#define CM_STORE_MOST_VALUES 32000
