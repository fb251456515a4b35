/* What a lifecycle transition means. Letter case is ignored, and an empty one is a completion. */
#pragma once

#include "base/text.h"

#define CM_MOST_TRANSITIONS 1023

typedef enum {
    CM_KIND_COMPLETION,
    CM_KIND_START,
    CM_KIND_ABORT, /* ends a start as a completion does, and is nothing without one */
    CM_KIND_SUSPEND,
    CM_KIND_RESUME,
    CM_KIND_OTHER,
    CM_TRANSITION_KINDS
} cm_transition_kind;

static inline cm_transition_kind cm_transition_kind_of(cm_text name)
{
    static const struct {
        const char *name;
        cm_transition_kind kind;
    } known[] = {{"", CM_KIND_COMPLETION},     {"complete", CM_KIND_COMPLETION}, {"start", CM_KIND_START},
                 {"ate_abort", CM_KIND_ABORT}, {"pi_abort", CM_KIND_ABORT},      {"withdraw", CM_KIND_ABORT},
                 {"suspend", CM_KIND_SUSPEND}, {"resume", CM_KIND_RESUME}};
    name = cm_text_trim(name);
    for (size_t i = 0; i < CM_COUNT_OF(known); i++)
        if (cm_text_equal_folded(name, cm_text_of(known[i].name)))
            return known[i].kind;
    return CM_KIND_OTHER;
}

/* Whether the XES standard knows it. */
bool cm_transition_is_standard(cm_text name);
