/* What must stay the same for a job to go on from a checkpoint: its command, result options and files. */
#pragma once

#include <jansson.h>

#include "options/options.h"

/* Returns a new object. */
json_t *cm_fingerprint(const cm_options *options, cm_error *err);

/* True if they differ. The message of `change` then tells the first difference, for people. */
bool cm_fingerprint_changed(json_t *before, json_t *now, cm_error *change);
