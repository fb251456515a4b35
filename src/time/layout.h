/* Where the digits of a time lie and what stands between them, in the form that vector code wants.
 *
 * A layout describes a window of 32 bytes: one cell, or a date in the lower half and a clock in the upper.
 * The digits are gathered into 16 pairs, the pairs are weighted, and the products add up to four sums. */
#pragma once

#include "time/fields.h"

#define CM_TIME_WINDOW 32
#define CM_TIME_HALF 16
#define CM_PAIRS 16
#define CM_NO_PICK 0x80 /* makes a byte shuffle give zero */
#define CM_MONTH_SLOTS 16
#define CM_DAY_SLOTS 32

/* Pairs 2k, 2k + 1, 2k + 8 and 2k + 9 add up to sum k. */
typedef struct {
    uint32_t month;    /* year * CM_MONTH_SLOTS + month; of a Unix time, the millions of seconds */
    uint32_t clock;    /* seconds since midnight; of a Unix time, the other seconds */
    uint32_t fraction; /* microseconds */
    uint32_t day;      /* minutes of offset * CM_DAY_SLOTS + day */
} cm_time_sums;

typedef enum {
    CM_LAYOUT_UNIX = 1,
    CM_LAYOUT_SHORT_YEAR = 2,
    CM_LAYOUT_MONTH_NAME = 4,
    CM_LAYOUT_MERIDIEM = 8,
    CM_LAYOUT_SIGN = 16,
    CM_LAYOUT_ZONE = 32,
    CM_LAYOUT_OPEN_ORDER = 64,
} cm_layout_trait;

typedef struct {
    uint8_t lowest[CM_TIME_WINDOW], spread[CM_TIME_WINDOW]; /* each byte is in [lowest, lowest + spread] */
    uint8_t picks[2][CM_TIME_WINDOW]; /* for each digit, its place in either half of the window */
    int16_t limits[CM_PAIRS], weights[CM_PAIRS];
    size_t length, clock_length;
    uint32_t traits;
    int32_t offset; /* of a zone's name, in seconds */
    uint8_t month_at, meridiem_at, sign_at;
    uint8_t last_either_day; /* while the order is open, a later day shows that the day comes first */
} cm_time_layout;

/* Learns from one value. False if it is unreadable, too long or irregular. `clock` may be NULL. */
bool cm_time_layout_learn(cm_time_layout *layout, const cm_time_rules *rules, cm_text text,
                          const cm_text *clock);
