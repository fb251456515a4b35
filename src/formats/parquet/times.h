/* Timestamps and dates as times. */
#pragma once

#include "formats/parquet/schema.h"
#include "time/parse.h"

/* Decoded values of a column: numbers or texts, as cm_parquet_is_number says. */
typedef struct {
    const int64_t *numbers;
    const cm_text *texts;
    size_t count;
} cm_parquet_raw;

/* Cuts them to microseconds, as the file has them: local ones stay local. One that is far outside the years 1
 * to 9999 becomes another on the same side. `out` may be the numbers themselves. */
void cm_parquet_microseconds(const cm_parquet_field *field, cm_parquet_raw raw, cm_time *out);

/* Makes those what cm_column_forms promises. `zone` is that of local ones, or NULL. */
void cm_parquet_settle_times(const cm_zone *zone, cm_time *times, size_t count);
