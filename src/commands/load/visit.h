/* Takes a log's buckets through the assembler, and shares them with a partner if the sink allows. */
#pragma once

#include "load/log.h"

/* Collective, but the ranks do not agree on an error. Returns what became of the rows that this rank saw. */
cm_refinement cm_visit_buckets(cm_log *log, cm_case_sink sink, cm_error *err);
