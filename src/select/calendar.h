/* The calendar of --hours and --holidays. */
#pragma once

#include "job/job.h"
#include "time/working_time.h"

/* Collective, and may be entered with an error. Without either option it leaves *calendar NULL. Otherwise it
 * says in `description`, and tells the observer, what is in force. The caller frees both, also after a
 * failure. */
bool cm_calendar_of(const cm_job *job, const cm_options *options, const cm_zone *zone, cm_calendar **calendar,
                    cm_buffer *description, cm_error *err);
