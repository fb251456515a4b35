/* A user's text as the report holds it: cut with an ellipsis where it would take more than 300 bytes there.
 */
#pragma once

#include "base/json.h"

/* A new reference, or NULL if memory ran out. */
json_t *cm_page_name_value(cm_text name);

/* Whether it is neither cut nor has anything to escape. */
bool cm_page_name_is_plain(cm_text name);
