/* Speaks to the observer of a job. Jobs hand ranks other than 0 one that hears nothing. */
#pragma once

#include "base/error.h"

void cm_notify(const cm_observer *observer, const char *format, ...) CM_PRINTF(2);

/* `done` and `total` are bytes. */
void cm_notify_progress(const cm_observer *observer, const char *phase, uint64_t done, uint64_t total);

/* For work that is counted in other units: tells the share that is `done` as that share of `bytes`. */
void cm_notify_share(const cm_observer *observer, const char *phase, uint64_t done, uint64_t total,
                     uint64_t bytes);

void cm_notify_result(const cm_observer *observer, const char *text);
