/* Writes times. */
#pragma once

#include "base/error.h"
#include "base/instant.h"
#include "base/text.h"

#define CM_ISO_TIME_SIZE sizeof "2024-01-20T10:00:00.000001Z"

/* Writes ISO 8601 in UTC and a NUL, with no fraction, or 3 or 6 digits as needed. Returns the length. */
size_t cm_time_format(cm_time time, char out[CM_ISO_TIME_SIZE]);
