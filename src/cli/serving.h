/* What the program does around explore: it keeps the address private, and leads the user to it. */
#pragma once

#include "options/options.h"

/* Every rank, before the job. */
void cm_serving_begin(void);

/* Rank 0 only, once the address is printed: opens it, or tells how to reach it. */
void cm_serving_lead_to(const cm_options *options, const char *address);
