/* Names the further columns of a converted log, so that none passes for another or for one of the event's
 * own. */
#pragma once

#include "log/schema.h"

#include "base/dictionary.h"
#include "formats/columns/header.h"
#include "formats/inputs.h"

/* Adds to `names`, which is empty, one for each of the chosen columns. */
bool cm_name_columns(const cm_schema *schema, const uint32_t *chosen, size_t count, cm_input_format format,
                     cm_dictionary *names, cm_error *err);
