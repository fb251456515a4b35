#include "formats/parquet/times.h"

#include "formats/rows.h"
#include "time/zone.h"

#define JULIAN_DAY_OF_1970 2440588
/* Beyond the years 1 to 9999, and far from overflow. */
#define MOST_DAYS INT64_C(10000000)

static int64_t divide_down(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

/* Nanoseconds since midnight, and then the Julian day. */
static cm_time time_of_int96(const char *bytes)
{
    int64_t days = (int64_t)(int32_t)cm_load32(bytes + 8) - JULIAN_DAY_OF_1970;
    return CM_CLAMP(days, -MOST_DAYS, MOST_DAYS) * CM_DAY + divide_down((int64_t)cm_load64(bytes), 1000);
}

static void scale_up(cm_parquet_raw raw, int64_t unit, cm_time *out)
{
    const int64_t most = MOST_DAYS * CM_DAY / unit;
    for (size_t i = 0; i < raw.count; i++)
        out[i] = CM_CLAMP(raw.numbers[i], -most, most) * unit;
}

void cm_parquet_microseconds(const cm_parquet_field *field, cm_parquet_raw raw, cm_time *out)
{
    if (field->type == CM_PARQUET_INT96)
        for (size_t i = 0; i < raw.count; i++)
            out[i] = time_of_int96(raw.texts[i].bytes);
    else if (field->kind == CM_HOLDS_DATE)
        scale_up(raw, CM_DAY, out);
    else if (field->unit == CM_PARQUET_MILLIS)
        scale_up(raw, 1000, out);
    else if (field->unit == CM_PARQUET_NANOS)
        for (size_t i = 0; i < raw.count; i++)
            out[i] = divide_down(raw.numbers[i], 1000);
    else if (out != raw.numbers)
        memcpy(out, raw.numbers, raw.count * sizeof *out);
}

static bool is_in_range(cm_time time)
{
    return time >= CM_FIRST_TIME && time <= CM_LAST_TIME;
}

/* A difference with either bound is negative only for a time beyond that bound. Unlike a comparison of 64
 * bits, that takes vector instructions on every processor. */
static bool all_in_range(const cm_time *times, size_t count)
{
    uint64_t signs = 0;
    for (size_t i = 0; i < count; i++)
        signs |=
            ((uint64_t)times[i] - (uint64_t)CM_FIRST_TIME) | ((uint64_t)CM_LAST_TIME - (uint64_t)times[i]);
    return !(signs >> 63);
}

void cm_parquet_settle_times(const cm_zone *zone, cm_time *times, size_t count)
{
    for (size_t i = 0; zone && i < count; i++)
        if (is_in_range(times[i]))
            times[i] -= cm_zone_period_at(zone, divide_down(times[i], CM_SECOND))->clock.offset * CM_SECOND;
    if (all_in_range(times, count))
        return;
    for (size_t i = 0; i < count; i++)
        times[i] = is_in_range(times[i]) ? times[i] : CM_NO_TIME;
}
