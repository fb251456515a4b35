/* The loop of the fast path. Each kernel supplies two steps on a window, and has the loop compiled around
 * them. Whatever the loop cannot prove valid, it leaves to the general parser. */
#pragma once

#include "base/cpu.h"
#include "time/layout.h"
#include "time/zone.h"

#define CM_TIME_GROUP 64
#define CM_LAYOUTS 128
#define CM_SHAPE_BITS 13
#define CM_TABLE_FIRST_YEAR 1900
#define CM_TABLE_YEARS 256

/* What a column has learned. */
typedef struct {
    cm_time_layout layouts[CM_LAYOUTS];
    uint8_t layout_of_shape[1 << CM_SHAPE_BITS];     /* only a hint: each layout checks for itself */
    int32_t months[CM_TABLE_YEARS * CM_MONTH_SLOTS]; /* first day * CM_DAY_SLOTS + length; 0 for no month */
    const cm_zone *zone;
} cm_time_tables;

typedef struct {
    const cm_text *cells, *clocks;
    size_t count;
    cm_time *times;
    uint8_t *verdicts; /* all CM_TIME_OK at first */
    bool all_ok;
    size_t shape; /* of the value at which the kernel stopped */
} cm_time_batch;

/* Reads from `first` on. Returns the index of the first value that it leaves, or the count. */
typedef size_t cm_time_kernel(const cm_time_tables *tables, cm_time_batch *batch, size_t first);

cm_time_kernel cm_time_kernel_portable;
#if CM_HAVE_X86_KERNELS
cm_time_kernel cm_time_kernel_avx2;
#endif

typedef struct {
    const char *lower, *upper; /* 16 readable bytes each */
    size_t length, clock_length;
} cm_time_window;

typedef struct {
    /* A bit for each byte of the window that is a digit. */
    uint32_t (*digits)(cm_time_window window);
    /* False if a byte or a pair is out of its range. */
    bool (*sum)(const cm_time_layout *layout, cm_time_window window, cm_time_sums *sums);
} cm_time_steps;

CM_INLINE cm_time_window cm_window_of(const cm_text *cells, const cm_text *clocks, size_t i)
{
    if (clocks) /* an empty clock need not point anywhere */
        return (cm_time_window){cells[i].bytes, clocks[i].length ? clocks[i].bytes : cells[i].bytes,
                                cells[i].length, clocks[i].length};
    return (cm_time_window){cells[i].bytes, cells[i].bytes + CM_TIME_HALF, cells[i].length, 0};
}

CM_INLINE const char *cm_window_at(cm_time_window window, size_t place)
{
    return place < CM_TIME_HALF ? window.lower + place : window.upper + (place - CM_TIME_HALF);
}

/* A hash of the lengths and of where the digits are: 1/12/2024 and 12/1/2024 differ. */
CM_INLINE size_t cm_window_shape(cm_time_window window, uint32_t digits)
{
    uint64_t used = ((UINT64_C(1) << window.length % 64) - 1) |
                    ((UINT64_C(1) << window.clock_length % 64) - 1) << CM_TIME_HALF;
    return ((used << CM_TIME_WINDOW | (digits & used)) * UINT64_C(0x9E3779B97F4A7C15)) >>
           (64 - CM_SHAPE_BITS);
}

/* Adds what the digits alone do not say. */
CM_INLINE bool cm_sums_complete(const cm_time_layout *layout, uint32_t traits, cm_time_window window,
                                cm_time_sums *sums)
{
    const uint32_t noon = 12 * CM_HOUR_SECONDS;
    if (traits & CM_LAYOUT_SHORT_YEAR)
        sums->month = (uint32_t)cm_year_of_two_digits((int)(sums->month / CM_MONTH_SLOTS)) * CM_MONTH_SLOTS +
                      sums->month % CM_MONTH_SLOTS;
    if (traits & CM_LAYOUT_MONTH_NAME)
        sums->month += (uint32_t)cm_month_of_letters(cm_window_at(window, layout->month_at));
    if (!(traits & CM_LAYOUT_MERIDIEM))
        return true;
    int half = *cm_window_at(window, layout->meridiem_at) | ' ';
    bool is_valid = ((half == 'a') | (half == 'p')) & (sums->clock >= CM_HOUR_SECONDS);
    sums->clock = sums->clock % noon + noon * (half == 'p');
    return is_valid;
}

CM_INLINE bool cm_sums_to_time(const cm_time_tables *tables, const cm_time_layout *layout, uint32_t traits,
                               cm_time_window window, cm_time_sums sums, cm_time *time)
{
    if (traits & CM_LAYOUT_UNIX) {
        *time = (sums.month * INT64_C(1000000) + sums.clock) * CM_SECOND + sums.fraction;
        return *time <= CM_LAST_TIME;
    }
    if ((traits & (CM_LAYOUT_SHORT_YEAR | CM_LAYOUT_MONTH_NAME | CM_LAYOUT_MERIDIEM)) &&
        !cm_sums_complete(layout, traits, window, &sums))
        return false;
    uint32_t slot = sums.month - CM_TABLE_FIRST_YEAR * CM_MONTH_SLOTS, day = sums.day % CM_DAY_SLOTS - 1;
    if (CM_UNLIKELY(slot >= CM_COUNT_OF(tables->months) ||
                    day >= (uint32_t)tables->months[slot] % CM_DAY_SLOTS))
        return false;
    int64_t days = (int64_t)(tables->months[slot] >> __builtin_ctz(CM_DAY_SLOTS)) + day;
    int64_t seconds = days * CM_DAY_SECONDS + sums.clock;
    if (traits & CM_LAYOUT_SIGN) {
        int64_t sign = ',' - *cm_window_at(window, layout->sign_at); /* the comma lies between + and - */
        if (CM_UNLIKELY(sign * sign != 1))
            return false;
        seconds -= sign * 60 * (sums.day / CM_DAY_SLOTS);
    } else {
        seconds -=
            traits & CM_LAYOUT_ZONE ? cm_zone_period_at(tables->zone, seconds)->clock.offset : layout->offset;
    }
    *time = seconds * CM_SECOND + sums.fraction;
    return true;
}

CM_INLINE bool cm_kernel_sum(cm_time_steps steps, const cm_time_layout *layout, cm_time_window window,
                             cm_time_sums *sums)
{
    return CM_LIKELY(window.length == layout->length && window.clock_length == layout->clock_length &&
                     steps.sum(layout, window, sums));
}

CM_INLINE bool cm_kernel_finish(const cm_time_tables *tables, const cm_time_layout *layout, uint32_t traits,
                                cm_time_sums sums, const cm_text *clocks, cm_time_batch *batch, size_t i)
{
    if (CM_UNLIKELY(!cm_sums_to_time(tables, layout, traits, cm_window_of(batch->cells, clocks, i), sums,
                                     &batch->times[i])))
        return false;
    if (traits & CM_LAYOUT_OPEN_ORDER) {
        uint32_t day = sums.day % CM_DAY_SLOTS;
        bool depends = day != sums.month % CM_MONTH_SLOTS;
        batch->verdicts[i] = (uint8_t)(depends * (day > layout->last_either_day ? CM_TIME_ONLY_DAY_FIRST
                                                                                : CM_TIME_EITHER_ORDER));
        batch->all_ok &= !depends;
    }
    return true;
}

/* Most columns have one layout throughout, and a copy of it can stay in registers. The sums of a group are
 * made before any is used, so that the scalar work does not wait for the vector work. */
CM_INLINE size_t cm_kernel_run_alike(cm_time_steps steps, const cm_time_tables *tables,
                                     const cm_time_layout *layout, uint32_t traits, const cm_text *clocks,
                                     cm_time_batch *batch, size_t i)
{
    const cm_time_layout copy = *layout;
    cm_time_sums sums[CM_TIME_GROUP];
    size_t summed;
    do {
        size_t most = CM_MIN(batch->count - i, CM_TIME_GROUP);
        for (summed = 0; summed < most; summed++)
            if (!cm_kernel_sum(steps, &copy, cm_window_of(batch->cells, clocks, i + summed), &sums[summed]))
                break;
        for (size_t k = 0; k < summed; k++, i++)
            if (!cm_kernel_finish(tables, &copy, traits, sums[k], clocks, batch, i))
                return i;
    } while (summed == CM_TIME_GROUP);
    return i;
}

CM_INLINE size_t cm_kernel_run_cells(cm_time_steps steps, const cm_time_tables *tables, const cm_text *clocks,
                                     cm_time_batch *batch, size_t first)
{
    for (size_t i = first; i < batch->count;) {
        cm_time_window window = cm_window_of(batch->cells, clocks, i);
        if (CM_UNLIKELY(window.length == 0)) {
            batch->verdicts[i++] = CM_TIME_EMPTY;
            batch->all_ok = false;
            continue;
        }
        batch->shape = cm_window_shape(window, steps.digits(window));
        const cm_time_layout *layout = &tables->layouts[tables->layout_of_shape[batch->shape]];
        cm_time_sums sums;
        if (!cm_kernel_sum(steps, layout, window, &sums) ||
            !cm_kernel_finish(tables, layout, layout->traits, sums, clocks, batch, i))
            return i;
        if (CM_LIKELY(i++ % CM_TIME_GROUP != 0))
            continue;
        /* Now and then, try for a run. The commonest traits get loops that do not ask for them. */
        if (layout->traits == 0)
            i = cm_kernel_run_alike(steps, tables, layout, 0, clocks, batch, i);
        else if (layout->traits == CM_LAYOUT_SIGN)
            i = cm_kernel_run_alike(steps, tables, layout, CM_LAYOUT_SIGN, clocks, batch, i);
        else if (layout->traits == CM_LAYOUT_ZONE)
            i = cm_kernel_run_alike(steps, tables, layout, CM_LAYOUT_ZONE, clocks, batch, i);
        else
            i = cm_kernel_run_alike(steps, tables, layout, layout->traits, clocks, batch, i);
    }
    return batch->count;
}

CM_INLINE size_t cm_kernel_run(cm_time_steps steps, const cm_time_tables *tables, cm_time_batch *batch,
                               size_t first)
{
    cm_time_batch own = *batch; /* which no store of a time can alias */
    size_t stop = own.clocks ? cm_kernel_run_cells(steps, tables, own.clocks, &own, first)
                             : cm_kernel_run_cells(steps, tables, NULL, &own, first);
    *batch = own;
    return stop;
}
