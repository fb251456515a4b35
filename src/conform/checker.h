/* Checks one variant at a time against a net. A verdict depends on nothing but the two, so it does not matter
 * which rank gives it. */
#pragma once

#include "conform/prefixes.h"
#include "conform/token_replay.h"

/* In a buffer, `move_count` moves follow it: the alignment without its silent steps. */
typedef struct {
    uint64_t cost, move_count;
    cm_token_counts tokens;
    cm_prefix_counts prefixes;
    uint32_t aligned, has_prefixes; /* the search ended within its bound */
} cm_verdict;

typedef struct {
    cm_markings markings;
    cm_aligner aligner;
    cm_prefixes prefixes;
    cm_states states;
    uint64_t max_states;
    size_t memory;
    bool precision_lost; /* one variant without it leaves the log without it, so the rest need not try */
} cm_checker;

/* It forgets what it has learned of the net to stay within `memory` bytes, and fails if one search cannot.
 * Free it even on failure. */
bool cm_checker_open(cm_checker *checker, const cm_net *net, uint64_t max_states, size_t memory,
                     cm_error *err);

/* Appends the verdict and its moves to `out`. */
bool cm_check_trace(cm_checker *checker, cm_labels trace, cm_buffer *out, cm_error *err);

void cm_checker_free(cm_checker *checker);
