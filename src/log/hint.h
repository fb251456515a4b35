/* Helps with a name that a log lacks. */
#pragma once

#include "log/numbering.h"

/* The end of a message about a name that is not among `known`: the nearest one, or else a few of them. */
typedef struct {
    char text[6 * sizeof(cm_shown)];
} cm_hint;

cm_hint cm_hint_at(cm_text name, const cm_numbering *known);

/* Sets *activity to the id of a name. If there is none it fails with a hint, and blames the option. */
bool cm_find_activity(const cm_numbering *activities, const char *option, cm_text name, uint32_t *activity,
                      cm_error *err);
