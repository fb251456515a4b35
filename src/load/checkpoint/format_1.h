/* Reads the records of checkpoints in format 1. */
#pragma once

#include "log/record.h"
#include "log/schema.h"

/* Takes such a record off the front of padded bytes, and leaves it in `record` as log/record.h has it, but
 * for its hash. False if the bytes end before it does, and on failure. */
bool cm_upgrade_record(cm_text *bytes, const cm_record_layout *layout, const cm_schema *schema,
                       cm_buffer *record, cm_error *err);
