#include "base/notify.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/bits.h"

void cm_notify(const cm_observer *observer, const char *format, ...)
{
    if (!observer->notice)
        return;
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    observer->notice(observer->context, text);
}

void cm_notify_progress(const cm_observer *observer, const char *phase, uint64_t done, uint64_t total)
{
    if (observer->progress)
        observer->progress(observer->context, phase, done, total);
}

void cm_notify_share(const cm_observer *observer, const char *phase, uint64_t done, uint64_t total,
                     uint64_t bytes)
{
    cm_notify_progress(observer, phase, (uint64_t)((cm_sum)bytes * done / CM_MAX(total, 1)), bytes);
}

void cm_notify_result(const cm_observer *observer, const char *text)
{
    if (observer->result)
        observer->result(observer->context, text);
}
