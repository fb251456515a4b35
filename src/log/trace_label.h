/* What tells apart XES traces whose name is missing or taken. */
#pragma once

#include <inttypes.h>
#include <stdio.h>

#include "log/event.h"

#define CM_TRACE_LABEL_SIZE ((size_t)64)

static inline cm_text cm_trace_label(cm_position trace, char out[CM_TRACE_LABEL_SIZE])
{
    size_t file = cm_position_file(trace);
    int length = snprintf(out, CM_TRACE_LABEL_SIZE, "(trace at byte %" PRIu64 " of file %zu)",
                          trace - cm_position_of(file, 0), file + 1);
    return (cm_text){out, (size_t)length};
}
