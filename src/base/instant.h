/* A point in time. */
#pragma once

#include <stdint.h>

/* Microseconds since 1970-01-01 UTC, within the years 1 to 9999. */
typedef int64_t cm_time;

#define CM_SECOND INT64_C(1000000)
#define CM_DAY (86400 * CM_SECOND)
