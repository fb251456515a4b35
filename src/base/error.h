/* Failures as values. A function that can fail returns false (or NULL) and describes why in a cm_error. */
#pragma once

#include <stdbool.h>

#include "casemill/status.h"

#define CM_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Records a failure, unless `err` already holds one: the first cause is the one worth telling. */
void cm_error_set(cm_error *err, cm_status status, const char *format, ...) CM_PRINTF(3);

/* Records a CM_FAILED and appends the system's words for errno. */
void cm_error_set_system(cm_error *err, const char *format, ...) CM_PRINTF(2);

/* These are false, so that a failing function can end with `return cm_fail(...)`. */
#define cm_fail(err, ...) (cm_error_set(err, CM_FAILED, __VA_ARGS__), false)
#define cm_fail_usage(err, ...) (cm_error_set(err, CM_USAGE, __VA_ARGS__), false)
#define cm_fail_system(err, ...) (cm_error_set_system(err, __VA_ARGS__), false)

static inline bool cm_ok(const cm_error *err)
{
    return err->status == CM_OK;
}

static inline void cm_error_clear(cm_error *err)
{
    err->status = CM_OK;
    err->message[0] = '\0';
}
