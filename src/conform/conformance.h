/* The verdicts on all the variants of a log, added up. Nothing here is collective: it is held by rank 0. */
#pragma once

#include "conform/checker.h"
#include "conform/net_survey.h"
#include "model/variants.h"

/* Counts are of steps, over all aligned cases. */
typedef struct {
    cm_text activity;
    uint64_t matched, skipped, inserted;
} cm_deviation;

typedef struct {
    uint64_t matched, skipped;
    uint64_t inserted_after; /* events inserted while this was the last visible transition */
} cm_transition_use;

typedef struct {
    cm_sum produced, consumed, missing, remaining;
} cm_token_sums;

typedef struct {
    const cm_net *net;
    const cm_variant_log *log;
    cm_net_survey survey;
    uint32_t *label_of; /* by activity of the log; CM_NO_ID where the net lacks it */

    cm_buffer verdicts;
    size_t *verdict_offsets; /* by variant */

    uint64_t cases, fitting_cases, unaligned_cases, unaligned_variants, fitting_variants;
    uint64_t cost, worst_cost; /* the second is that of aligning without a single match */
    cm_token_sums tokens;
    bool has_precision;
    cm_sum allowed, observed; /* next steps, summed over the prefixes of all cases */
    cm_deviation *deviations; /* the activities of the log and of the net, bytewise by name */
    size_t deviation_count;
    cm_transition_use *transitions;
    uint64_t inserted_at_start;
} cm_conformance;

/* Borrows the net and the log. Free it even on failure. */
bool cm_conformance_open(cm_conformance *result, const cm_net *net, cm_net_survey survey,
                         const cm_variant_log *log, cm_error *err);

/* Appends a variant's steps as labels of the net, for cm_check_trace. */
bool cm_conformance_labels(const cm_conformance *result, size_t variant, cm_buffer *labels, cm_error *err);

/* Takes a variant's verdict off the front of what cm_check_trace wrote. */
bool cm_conformance_take(cm_conformance *result, size_t variant, cm_text *written, cm_error *err);

/* Adds up, once every variant has its verdict. */
bool cm_conformance_finish(cm_conformance *result, cm_error *err);

void cm_conformance_free(cm_conformance *result);

cm_verdict cm_verdict_of(const cm_conformance *result, size_t variant);

/* Walks an alignment. Begin with `cm_aligned_step step = {0}`. */
typedef struct {
    cm_move_kind kind;
    uint32_t transition; /* unless it is inserted */
    uint32_t event;      /* the log's activity, unless it is skipped */
    cm_text activity;
    size_t moves_done, events_done;
} cm_aligned_step;

bool cm_next_aligned_step(const cm_conformance *result, size_t variant, cm_aligned_step *step);

/* 1 - lost / whole, and 1 of nothing. */
double cm_share_left(cm_sum lost, cm_sum whole);

/* From 0 to 1, or NAN where searches gave up. */
double cm_alignment_fitness(const cm_conformance *result);
double cm_variant_fitness(const cm_conformance *result, size_t variant);
double cm_token_fitness(cm_token_sums tokens);
double cm_precision(const cm_conformance *result);
