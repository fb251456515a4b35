/* How the user hears of filters. */
#pragma once

#include "log/census.h"
#include "log/hint.h"

/* Adds an option, or with NULL a further value of the last one, to the name of a removal. `value` may be NULL
 * too. */
void cm_removal_name(cm_removal *removal, const char *option, const char *value);
