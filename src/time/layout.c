#include "time/layout.h"

#include "time/calendar.h"

/* Which pair holds which digits, so that they add up as cm_time_sums says. */
enum { CENTURY, YEAR, HOUR, MINUTE, FRACTION, OFFSET_HOUR = 6, OFFSET_MINUTE, MONTH, SECOND = 10, DAY = 14 };

typedef struct {
    cm_time_layout *layout;
    const char *window;
} lesson;

static uint8_t allow_any(const lesson *from, const char *at, int length)
{
    size_t place = (size_t)(at - from->window);
    memset(from->layout->lowest + place, 0, (size_t)length);
    memset(from->layout->spread + place, UINT8_MAX, (size_t)length);
    return (uint8_t)place;
}

/* Makes a pair of the field's digits `first` and `first + 1`. One outside the field is zero. */
static void pick_pair(const lesson *from, int pair, cm_time_field field, int first, int limit, int weight)
{
    cm_time_layout *layout = from->layout;
    layout->limits[pair] = (int16_t)limit;
    layout->weights[pair] = (int16_t)weight;
    if (!field.at)
        return;
    size_t start = (size_t)(field.at - from->window);
    memset(layout->lowest + start, '0', (size_t)field.length);
    memset(layout->spread + start, 9, (size_t)field.length);
    for (int digit = CM_MAX(first, 0); digit < CM_MIN(first + 2, field.length); digit++) {
        size_t place = start + (size_t)digit;
        layout->picks[place / CM_TIME_HALF][2 * pair + digit - first] = place % CM_TIME_HALF;
    }
}

static void pick_number(const lesson *from, int pair, cm_time_field field, int limit, int weight)
{
    pick_pair(from, pair, field, field.length - 2, limit, weight);
}

/* Six digits from `first` make the sum whose first pair is given. */
static void pick_six(const lesson *from, int pair, cm_time_field field, int first)
{
    pick_pair(from, pair, field, first, 99, 10000);
    pick_pair(from, pair + 1, field, first + 2, 99, 100);
    pick_pair(from, pair + CM_PAIRS / 2, field, first + 4, 99, 1);
}

static void learn_date(const lesson *from, const cm_time_fields *fields, cm_day_order order)
{
    cm_time_layout *layout = from->layout;
    bool swapped = fields->date_kind != CM_DATE_FIXED && order == CM_MONTH_FIRST;
    pick_pair(from, CENTURY, fields->year, fields->year.length - 4, 99, 100 * CM_MONTH_SLOTS);
    pick_number(from, YEAR, fields->year, 99, CM_MONTH_SLOTS);
    pick_number(from, DAY, swapped ? fields->month : fields->day, 31, 1);
    if (fields->month_is_named) {
        layout->traits |= CM_LAYOUT_MONTH_NAME;
        layout->month_at = allow_any(from, fields->month.at, fields->month.length);
    } else {
        pick_number(from, MONTH, swapped ? fields->day : fields->month, 12, 1);
    }
    if (fields->year.length == 2)
        layout->traits |= CM_LAYOUT_SHORT_YEAR;
    if (fields->date_kind != CM_DATE_FIXED && order == CM_DAY_ORDER_UNKNOWN) {
        layout->traits |= CM_LAYOUT_OPEN_ORDER;
        layout->last_either_day = fields->date_kind == CM_DATE_OPEN ? 12 : 0;
    }
}

static void learn_clock(const lesson *from, const cm_time_fields *fields)
{
    pick_number(from, HOUR, fields->hour, fields->meridiem ? 12 : 23, CM_HOUR_SECONDS);
    pick_number(from, MINUTE, fields->minute, 59, 60);
    pick_number(from, SECOND, fields->second, 59, 1);
    if (fields->meridiem) {
        from->layout->traits |= CM_LAYOUT_MERIDIEM;
        from->layout->meridiem_at = allow_any(from, fields->meridiem, 1);
    }
}

static void learn_offset(const lesson *from, const cm_time_fields *fields, const cm_zone *zone)
{
    pick_number(from, OFFSET_HOUR, fields->offset_hour, 23, 60 * CM_DAY_SLOTS);
    pick_number(from, OFFSET_MINUTE, fields->offset_minute, 59, CM_DAY_SLOTS);
    if (fields->offset_sign) {
        from->layout->traits |= CM_LAYOUT_SIGN;
        from->layout->sign_at = allow_any(from, fields->offset_sign, 1);
    } else if (zone && !fields->has_offset) {
        from->layout->traits |= CM_LAYOUT_ZONE;
    } else {
        from->layout->offset = fields->offset;
    }
}

static void learn_fields(const lesson *from, const cm_time_fields *fields, const cm_time_rules *rules)
{
    pick_six(from, FRACTION, fields->fraction, 0);
    if (fields->unix_seconds.at) {
        from->layout->traits = CM_LAYOUT_UNIX;
        pick_six(from, CENTURY, fields->unix_seconds, fields->unix_seconds.length - 12);
        pick_six(from, HOUR, fields->unix_seconds, fields->unix_seconds.length - 6);
        return;
    }
    learn_date(from, fields, rules->day_order);
    learn_clock(from, fields);
    learn_offset(from, fields, rules->zone);
}

bool cm_time_layout_learn(cm_time_layout *layout, const cm_time_rules *rules, cm_text text,
                          const cm_text *clock)
{
    cm_text upper = clock ? *clock : cm_text_of("");
    if (text.length == 0 || text.length > (clock ? CM_TIME_HALF : CM_TIME_WINDOW) ||
        upper.length > CM_TIME_HALF)
        return false;
    char window[CM_TIME_WINDOW] = {0};
    memcpy(window, text.bytes, text.length);
    if (upper.length > 0)
        memcpy(window + CM_TIME_HALF, upper.bytes, upper.length);
    text.bytes = window;
    upper.bytes = window + CM_TIME_HALF;

    cm_time_fields fields;
    if (cm_time_fields_read(rules, text, clock ? &upper : NULL, &fields) != CM_TIME_OK || fields.irregular)
        return false;
    /* Every byte must be just as it is here, until a field claims it. */
    *layout = (cm_time_layout){.length = text.length, .clock_length = upper.length};
    memcpy(layout->lowest, window, CM_TIME_WINDOW);
    memset(layout->spread + text.length, UINT8_MAX, CM_TIME_WINDOW - text.length);
    memset(layout->spread + CM_TIME_HALF, 0, upper.length);
    memset(layout->picks, CM_NO_PICK, sizeof layout->picks);
    learn_fields(&(lesson){layout, window}, &fields, rules);
    return true;
}
