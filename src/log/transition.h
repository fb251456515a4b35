/* What a lifecycle transition means. Letter case is ignored, and an empty one is a completion. */
#pragma once

#include "base/text.h"

typedef enum { CM_KIND_COMPLETION, CM_KIND_START, CM_KIND_OTHER, CM_TRANSITION_KINDS } cm_transition_kind;

static inline cm_transition_kind cm_transition_kind_of(cm_text name)
{
    name = cm_text_trim(name);
    if (name.length == 0 || cm_text_equal_folded(name, cm_text_of("complete")))
        return CM_KIND_COMPLETION;
    return cm_text_equal_folded(name, cm_text_of("start")) ? CM_KIND_START : CM_KIND_OTHER;
}

/* Whether the XES standard knows it. */
bool cm_transition_is_standard(cm_text name);
