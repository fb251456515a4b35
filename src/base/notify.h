/* Speaks to the observer of a job. Jobs hand ranks other than 0 one that hears nothing. */
#pragma once

#include "base/error.h"

void cm_notify(const cm_observer *observer, const char *format, ...) CM_PRINTF(2);
void cm_notify_progress(const cm_observer *observer, const char *phase, uint64_t done, uint64_t total);
void cm_notify_result(const cm_observer *observer, const char *text);
