/* What became of the input's rows, and what is odd about them. */
#pragma once

#include "log/event.h"

/* read = used + rejected + filtered. Both rows of a pair are used. */
typedef struct {
    uint64_t read, used, rejected, filtered;
} cm_row_counts;

typedef struct {
    uint64_t tied_times;         /* steps whose two events start at the same time */
    uint64_t ends_before_starts; /* events */
    uint64_t overlaps;           /* steps whose second event starts before the first has ended */
    uint64_t no_resource;        /* events */
    uint64_t empty_traces;       /* XES traces without events */
    uint64_t unpaired_starts, unpaired_completions;
} cm_quality;

/* A row that --on-error skip left out. In a spool, the bytes of its reason follow it. */
typedef struct {
    uint64_t line;
    uint32_t file; /* index among the input files */
    uint32_t reason_length;
} cm_rejection;

/* What one join, filter or --dedupe took away. */
typedef struct {
    char what[120]; /* as the user wrote it, shortened: --with "Pay invoice" */
    uint64_t events, cases;
} cm_removal;
