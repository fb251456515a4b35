/* Helps with a name that a log lacks. */
#pragma once

#include "log/numbering.h"

/* The end of a message about a name that is not among `known`: the nearest one, or else a few of them. */
typedef struct {
    char text[6 * sizeof(cm_shown)];
} cm_hint;

cm_hint cm_hint_at(cm_text name, const cm_numbering *known);
