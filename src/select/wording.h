/* How the user hears of filters. */
#pragma once

#include "load/cases/numbering.h"
#include "log/census.h"

/* Adds an option, or with NULL a further value of the last one, to the name of a removal. `value` may be NULL
 * too. */
void cm_removal_name(cm_removal *removal, const char *option, const char *value);

/* The end of a message about a name that is not among `known`: the nearest one, or else a few of them. */
typedef struct {
    char text[6 * sizeof(cm_shown)];
} cm_hint;

cm_hint cm_hint_at(cm_text name, const cm_numbering *known);
