/* How a run went: all that metrics.json may say and no other output may. */
#pragma once

#include "log/census.h"

typedef enum {
    CM_PHASE_READING,
    CM_PHASE_EXCHANGE,
    CM_PHASE_JOINING,
    CM_PHASE_CHECKPOINT,
    CM_PHASE_COUNTING,
    CM_PHASE_REDUCING,
    CM_PHASE_MODELLING,
    CM_PHASE_WRITING,
    CM_PHASE_COUNT
} cm_phase;

/* One figure over the ranks. */
typedef struct {
    double min, mean, max;
} cm_spread;

typedef struct {
    const char *strategy;
    uint64_t rows, bytes; /* of the table: its keys, and the columns in use */
    uint64_t moved_bytes;
} cm_join_metrics;

/* Byte counts are sums over the ranks. */
typedef struct {
    int ranks, nodes;
    const char *kernel; /* the scanner in use */
    double wall_seconds;
    cm_spread phases[CM_PHASE_COUNT]; /* seconds */
    uint64_t input_bytes, resumed_bytes, shuffle_bytes, spilled_bytes;
    uint64_t rounds, buckets, moved_buckets, shared_buckets;
    uint64_t chunk_bytes, memory_bytes; /* per rank, as in effect */
    uint64_t vector_rows, libcsv_rows;
    uint64_t largest_case;   /* in events */
    uint64_t peak_rss_bytes; /* of the largest rank */
    double imbalance;        /* the most events that a rank owns, over the mean */
    cm_join_metrics joins[CM_MOST_JOINS];
    size_t join_count;
} cm_metrics;

const char *cm_phase_name(cm_phase phase);
