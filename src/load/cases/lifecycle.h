/* What --lifecycle does to single rows, for cases in memory and for larger ones alike.
 *
 * Under `pair`, the rows of one instance of work are those with the same trace, activity and
 * concept:instance. Its starts wait in a queue. A completion, an abort, a suspension and a resumption belong
 * to the earliest. */
#pragma once

#include "load/cases/rules.h"

/* One rank's. `fates` are by activity. */
typedef struct {
    const cm_case_rules *rules;
    cm_refinement counts;
    cm_activity_fate *fates;
} cm_lifecycle_ledger;

static inline cm_activity_fate *cm_fate_of(const cm_lifecycle_ledger *ledger, const char *record)
{
    return &ledger->fates[cm_row_activity(ledger->rules, record)];
}

static inline void cm_leave_out(cm_lifecycle_ledger *ledger, const char *record)
{
    ledger->counts.left_out++;
    cm_fate_of(ledger, record)->left_out++;
}

/* A start is an event, and counts as unpaired until it is paired. */
static inline void cm_keep_start(cm_lifecycle_ledger *ledger, const char *record)
{
    cm_activity_fate *fate = cm_fate_of(ledger, record);
    ledger->counts.unpaired_starts++;
    fate->starts++;
    fate->events++;
}

/* Whether a row that is no start, and finds none, is an event by itself. */
static inline bool cm_keep_alone(cm_lifecycle_ledger *ledger, const char *record)
{
    if (cm_row_kind(ledger->rules, record) != CM_KIND_COMPLETION) {
        cm_leave_out(ledger, record);
        return false;
    }
    cm_activity_fate *fate = cm_fate_of(ledger, record);
    fate->events++;
    fate->unpaired_completions += ledger->rules->lifecycle == CM_LIFECYCLE_PAIR;
    return true;
}

static inline bool cm_kind_ends_work(cm_transition_kind kind)
{
    return kind == CM_KIND_COMPLETION || kind == CM_KIND_ABORT;
}

/* Empty if the row has none. */
cm_text cm_row_instance(const cm_case_rules *rules, const char *record);

/* Makes a start's record stand for its pair with an end, which lies in the same bytes. */
void cm_pair_up(cm_lifecycle_ledger *ledger, char *start, const char *end);

/* The times when one piece of work rested. Zeroed is none; release `text` with cm_buffer_free. */
typedef struct {
    cm_buffer text;
    bool is_resting;
    cm_time since;
} cm_rests;

/* Takes a suspension or a resumption. One that changes nothing is ignored. */
bool cm_rests_add(cm_rests *rests, const cm_case_rules *rules, const char *record, cm_error *err);

static inline void cm_rests_clear(cm_rests *rests)
{
    rests->text.length = 0;
    rests->is_resting = false;
}

/* Appends to `bytes` a copy of the end of that work, with the rests as a cell, and clears them. `end` may lie
 * in the same bytes. */
bool cm_rests_close(cm_rests *rests, const cm_case_rules *rules, const char *end, cm_buffer *bytes,
                    cm_error *err);
