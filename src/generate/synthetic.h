/* Invented cases: random walks over the activities, handed from resource to resource. */
#pragma once

#include "generate/process.h"
#include "options/options.h"

/* Release it with its own `free`. */
cm_process *cm_synthetic_process(const cm_options *options, cm_error *err);
