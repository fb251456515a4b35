/* A log's lifecycle transitions: which mode applies to them, and what the user hears of that. */
#pragma once

#include "load/cases/lifecycle.h"
#include "load/log.h"

/* Not collective, once the log is read: fills in those of its rules, and adds the column of suspensions if
 * work may rest. */
bool cm_settle_transitions(cm_log *log, cm_error *err);

/* Collective, after the first scan of its records: sums this rank's ledger into the log's counts. Fails on
 * all ranks if no event is left. */
bool cm_book_transitions(cm_log *log, cm_lifecycle_ledger *ledger, cm_error *err);
