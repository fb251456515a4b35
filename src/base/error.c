#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void cm_error_set(cm_error *err, cm_status status, const char *format, ...)
{
    if (!cm_ok(err))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    err->status = status;
}

void cm_error_set_system(cm_error *err, const char *format, ...)
{
    const char *cause = strerror(errno);
    char what[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    cm_error_set(err, CM_FAILED, "%s: %s", what, cause);
}
