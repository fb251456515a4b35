/* How the rows of a case become its events, and what came of that. */
#pragma once

#include "log/record.h"
#include "log/schema.h"
#include "log/transition.h"
#include "options/options.h"

/* The same on every rank. */
typedef struct {
    const cm_schema *schema;
    cm_record_layout layout;
    cm_lifecycle lifecycle; /* never CM_LIFECYCLE_AUTO */
    bool dedupe;

    /* By the id of a transition: its cm_transition_kind, and a number that all its spellings share. */
    uint8_t kinds[CM_MOST_TRANSITIONS + 1];
    uint16_t meanings[CM_MOST_TRANSITIONS + 1];
} cm_case_rules;

/* Sums over the ranks word by word. */
typedef struct {
    uint64_t duplicates;
    uint64_t left_out, left_out_cases; /* for their transitions */
    uint64_t pairs, unpaired_starts;
} cm_refinement;

/* What a lifecycle mode did to the rows of one activity. Likewise. */
typedef struct {
    uint64_t events, left_out, starts, unpaired_completions;
} cm_activity_fate;

static inline uint32_t cm_row_activity(const cm_case_rules *rules, const char *record)
{
    return rules->schema->activities.ids[cm_record_activity(record)];
}

static inline cm_transition_kind cm_row_kind(const cm_case_rules *rules, const char *record)
{
    return rules->kinds[cm_record_transition(&rules->layout, record)];
}

/* By cm_lifecycle. */
extern const char *const cm_lifecycle_names[];
