/* The file of --holidays: dates in the first column of a table, with or without a header. */
#pragma once

#include "base/buffer.h"
#include "options/options.h"

/* Appends them to `days` as int32_t days since 1970, ascending and distinct. Not collective. */
bool cm_holidays_read(const cm_options *options, const cm_observer *observer, cm_buffer *days, cm_error *err);
