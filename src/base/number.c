#include "base/number.h"

#include <math.h>
#include <stdio.h>

#define MILLION 1000000

static const char digit_pairs[] =
    "00010203040506070809101112131415161718192021222324252627282930313233343536373839"
    "40414243444546474849505152535455565758596061626364656667686970717273747576777879"
    "8081828384858687888990919293949596979899";

/* Exactly `width` digits, with leading zeros. */
static void put_digits(uint64_t value, size_t width, char *out)
{
    for (; width >= 2; width -= 2, value /= 100)
        memcpy(out + width - 2, digit_pairs + value % 100 * 2, 2);
    if (width)
        out[0] = (char)('0' + value);
}

size_t cm_format_count(uint64_t count, char out[CM_NUMBER_SIZE])
{
    size_t width = 1;
    for (uint64_t limit = 10; width < 20 && count >= limit; limit *= 10)
        width++;
    put_digits(count, width, out);
    out[width] = '\0';
    return width;
}

static size_t put_decimals(uint64_t millionths, char *out)
{
    size_t length = 0;
    if (millionths) {
        out[0] = '.';
        put_digits(millionths, 6, out + 1);
        for (length = 7; out[length - 1] == '0';)
            length--;
    }
    out[length] = '\0';
    return length;
}

/* A value that needs more than 64 bits is split, so that its last 13 whole digits and its decimals do not. */
static size_t put_millionths(cm_sum value, char *out)
{
    const uint64_t split = UINT64_C(10000000000000000000);
    const uint64_t low = CM_LIKELY(value < split) ? (uint64_t)value : (uint64_t)(value % split);
    size_t length;
    if (CM_LIKELY(value < split)) {
        length = cm_format_count(low / MILLION, out);
    } else {
        length = value / split < 10 ? 0 : cm_format_count((uint64_t)(value / split / 10), out);
        out[length++] = (char)('0' + value / split % 10);
        put_digits(low / MILLION, 13, out + length);
        length += 13;
    }
    return length + put_decimals(low % MILLION, out + length);
}

size_t cm_format_seconds(cm_sum microseconds, char out[CM_NUMBER_SIZE])
{
    return put_millionths(microseconds, out);
}

size_t cm_format_fraction(double value, char out[CM_NUMBER_SIZE])
{
    double scaled = fabs(value) * MILLION + 0.5;
    cm_sum millionths = CM_LIKELY(scaled < 0x1p63) ? (uint64_t)scaled : (cm_sum)fmin(scaled, 0x1p127);
    size_t sign = value < 0 && millionths;
    out[0] = '-';
    return sign + put_millionths(millionths, out + sign);
}

cm_figure cm_show_count(uint64_t count)
{
    cm_figure figure = {0};
    char digits[CM_NUMBER_SIZE], *to = figure.text;
    size_t length = cm_format_count(count, digits);
    for (size_t i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *to++ = ',';
        *to++ = digits[i];
    }
    return figure;
}

static cm_figure with_unit(double value, const char *unit)
{
    cm_figure figure;
    char number[CM_NUMBER_SIZE];
    double steps = value < 1 ? 1000 : value < 100 ? 10 : 1;
    cm_format_fraction(round(value * steps) / steps, number);
    snprintf(figure.text, sizeof figure.text, "%.36s %s", number, unit);
    return figure;
}

cm_figure cm_show_size(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = bytes ? (size_t)(63 - __builtin_clzll(bytes)) / 10 : 0;
    return with_unit(ldexp((double)bytes, -10 * (int)unit), units[unit]);
}

cm_figure cm_show_hours(double seconds)
{
    if (seconds < 100)
        return with_unit(seconds, "s");
    return seconds < 100 * 60 ? with_unit(seconds / 60, "min") : with_unit(seconds / 3600, "h");
}

cm_figure cm_show_duration(double seconds)
{
    return seconds < 48 * 3600 ? cm_show_hours(seconds) : with_unit(seconds / 86400, "days");
}
