/* What became of the input's rows, and what is odd about them. */
#pragma once

#include "log/event.h"

#define CM_MOST_JOINS 16
#define CM_MOST_CLAUSES 31 /* of --where */

/* read = used + rejected + filtered. Both rows of a pair are used. */
typedef struct {
    uint64_t read, used, rejected, filtered;
    uint64_t no_start;                  /* good rows with an end alone */
    uint64_t unmatched[CM_MOST_JOINS];  /* rows that each joined table has no row for */
    uint64_t unwanted[CM_MOST_CLAUSES]; /* rows that each clause of --where dropped as they were read */
} cm_row_counts;

static inline void cm_row_counts_add(cm_row_counts *sum, const cm_row_counts *more)
{
    for (size_t at = 0; at < sizeof *sum; at += sizeof(uint64_t))
        cm_store64((char *)sum + at, cm_load64((char *)sum + at) + cm_load64((const char *)more + at));
}

typedef struct {
    uint64_t tied_times;         /* steps whose two events start at the same time */
    uint64_t ends_before_starts; /* events */
    uint64_t overlaps;           /* steps whose second event starts before the first has ended */
    uint64_t no_resource;        /* events */
    uint64_t empty_traces;       /* XES traces without events */
    uint64_t no_start;           /* rows with an end alone */
    uint64_t unpaired_starts, unpaired_completions;
    uint64_t missing_starts; /* the unpaired completions of activities that have starts elsewhere */
} cm_quality;

/* A row that --on-error skip left out. In a spool, the bytes of its reason follow it. */
typedef struct {
    uint64_t line;
    uint32_t file; /* index among the input files */
    uint32_t reason_length;
} cm_rejection;

/* Events that are dropped as they are read never meet their case, so nobody learns if it is gone too. */
#define CM_NOT_COUNTED UINT64_MAX

/* What one join, filter or --dedupe took away. */
typedef struct {
    char what[120];         /* as the user wrote it, shortened: --with "Pay invoice" */
    uint64_t events, cases; /* the second may be CM_NOT_COUNTED */
    uint32_t set;           /* of filters of cases, from 1; 0 for any other */
} cm_removal;
