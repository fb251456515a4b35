#include "time/kernel.h"

static inline void copy_window(cm_time_window window, uint8_t bytes[CM_TIME_WINDOW])
{
    memcpy(bytes, window.lower, CM_TIME_HALF);
    memcpy(bytes + CM_TIME_HALF, window.upper, CM_TIME_HALF);
}

static inline uint32_t find_digits(cm_time_window window)
{
    uint8_t bytes[CM_TIME_WINDOW];
    copy_window(window, bytes);
    for (size_t i = 0; i < CM_TIME_WINDOW; i++)
        bytes[i] = (uint8_t)(bytes[i] - '0') <= 9;
    uint32_t digits = 0;
    for (size_t i = 0; i < CM_TIME_WINDOW; i += 8) /* the product gathers a bit of each byte in the top one */
        digits |= (uint32_t)(cm_load64(bytes + i) * UINT64_C(0x0102040810204080) >> 56) << i;
    return digits;
}

static inline bool sum_digits(const cm_time_layout *layout, cm_time_window window, cm_time_sums *sums)
{
    uint8_t bytes[CM_TIME_WINDOW + 1] = {0}, places[CM_TIME_WINDOW], bad = 0;
    copy_window(window, bytes);
    for (size_t i = 0; i < CM_TIME_WINDOW; i++) {
        bytes[i] -= layout->lowest[i];
        bad |= bytes[i] > layout->spread[i];
        uint8_t lower = layout->picks[0][i], upper = layout->picks[1][i] + CM_TIME_HALF;
        places[i] = CM_MIN(CM_MIN(lower, upper), CM_TIME_WINDOW); /* no pick finds the zero at the end */
    }
    uint32_t whole[4] = {0};
    for (size_t pair = 0; pair < CM_PAIRS; pair++) {
        int value = bytes[places[2 * pair]] * 10 + bytes[places[2 * pair + 1]];
        bad |= value > layout->limits[pair];
        whole[pair / 2 % 4] += (uint32_t)(value * layout->weights[pair]);
    }
    *sums = (cm_time_sums){whole[0], whole[1], whole[2], whole[3]};
    return !bad;
}

size_t cm_time_kernel_portable(const cm_time_tables *tables, cm_time_batch *batch, size_t first)
{
    return cm_kernel_run((cm_time_steps){find_digits, sum_digits}, tables, batch, first);
}
