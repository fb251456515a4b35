/* Makes a case of its rows where that takes more than sorting events in memory: it drops duplicates, follows
 * --lifecycle, orders by details, and copes with any size. */
#pragma once

#include "load/cases/numbering.h"
#include "load/cases/stretches.h"
#include "options/options.h"

/* How rows become events. */
typedef struct {
    const cm_vocabulary *vocabulary;
    cm_lifecycle lifecycle; /* never CM_LIFECYCLE_AUTO */
    bool dedupe;
    bool records_have_details, records_have_positions, sink_wants_details;
} cm_case_rules;

/* What became of one rank's rows on their way to the sink. */
typedef struct {
    uint64_t duplicates;
    uint64_t left_out; /* for their transition */
    uint64_t pairs, unpaired_starts, unpaired_completions;
} cm_refinement;

typedef struct {
    cm_case_rules rules;
    cm_refinement counts;
    size_t memory;
    uint64_t arrivals;
    cm_pile rows, starts, completions, events;
    cm_stretches stretches;
} cm_refiner;

/* Release it with cm_refiner_free. */
cm_refiner cm_refiner_new(cm_case_rules rules, cm_case_sink sink, cm_scratch *scratch, size_t memory);
void cm_refiner_free(cm_refiner *refiner);

/* Begins a case of `count` records, whose bytes stay valid until it is finished; or of SIZE_MAX, whose bytes
 * need not. Records without a position must come in input order. */
bool cm_refiner_begin(cm_refiner *refiner, size_t count, cm_error *err);
bool cm_refiner_add(cm_refiner *refiner, const cm_record *record, cm_error *err);
bool cm_refiner_finish(cm_refiner *refiner, cm_text id, cm_error *err);
