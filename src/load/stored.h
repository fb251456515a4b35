/* A log that is one event store, taken as it is. Its cases go from the file straight to the sink, each rank's
 * from its own part, so it has no records and no exchange. */
#pragma once

#include "load/log.h"

/* Not collective, but the same on every rank: whether nothing that the job asks of an open log needs its
 * rows. */
bool cm_stored_suffices(const cm_log *log, const cm_load_plan *plan);

/* Collective: stands in for cm_log_read. */
bool cm_stored_open(cm_log *log, cm_error *err);

/* Not collective: gives the sink this rank's cases. */
bool cm_stored_scan(cm_log *log, cm_scan scan, cm_error *err);
