/* Sets the events of two logs against each other as multisets, by sorting them across the ranks. The order is
 * by case id, start, end, activity and resource, so it depends on nothing but the events. */
#pragma once

#include "compare/joint_names.h"
#include "exchange/sort.h"
#include "log/event.h"

typedef enum { CM_REMOVED = CM_OLD, CM_ADDED = CM_NEW, CM_COMMON, CM_FATES } cm_fate;

/* An event in the joint numbering, and how many of its copies have each fate. */
typedef struct {
    cm_text case_id;
    cm_event event;
    uint64_t copies[CM_FATES];
} cm_ledger_line;

/* Set `sort` to a new one, and zero the rest. */
typedef struct {
    cm_sort sort;
    cm_buffer key, case_id;
    cm_pair ahead; /* the first pair of the next line */
} cm_ledger;

/* Not collective. An event entered as removed and an equal one entered as added make a common one. */
bool cm_ledger_enter(cm_ledger *ledger, cm_text case_id, cm_event event, cm_fate fate, cm_error *err);

/* Collective, once, after the last entry. It may take this much memory from now on. */
bool cm_ledger_close(cm_ledger *ledger, size_t memory, cm_error *err);

/* Not collective: the next line of this rank's range, valid until the next call. False at the end, and on
 * failure. */
bool cm_ledger_next(cm_ledger *ledger, cm_ledger_line *line, cm_error *err);

void cm_ledger_free(cm_ledger *ledger);
