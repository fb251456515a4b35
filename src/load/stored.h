/* A log that is one event store, taken as it is. Its cases go from the file straight to the sink, each rank's
 * from its own part, so it has no records and no exchange. */
#pragma once

#include "load/log.h"

/* Not collective, but the same on every rank: whether an open log is one store, and its options ask for no
 * rows. Its events are then best tested in blocks. */
bool cm_stored_may_suffice(const cm_log *log);

/* Collective: stands in for cm_log_read, unless it leaves `log->store` NULL, as the rows are needed after
 * all. */
bool cm_stored_open(cm_log *log, const cm_load_plan *plan, const cm_column_map *columns, cm_error *err);

/* Not collective: gives the sink this rank's cases. */
bool cm_stored_scan(cm_log *log, cm_scan scan, cm_error *err);
