#include "formats/parquet/numerals.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/parquet/schema.h"

/* Numbers between these powers of ten need no exponent, as in JavaScript. */
#define LEAST_PLAIN_POWER (-6)
#define MOST_PLAIN_POWER 20

static char *put_sign(bool negative, char *out)
{
    *out = '-';
    return out + negative;
}

static uint64_t magnitude_of(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static char *put_zeros(size_t count, char *out)
{
    return (char *)memset(out, '0', count) + count;
}

/* The last `scale` digits come after the point. */
static char *put_scaled(cm_text digits, size_t scale, char *out)
{
    const size_t whole = digits.length > scale ? digits.length - scale : 0;
    out = whole ? mempcpy(out, digits.bytes, whole) : put_zeros(1, out);
    if (!scale)
        return out;
    *out++ = '.';
    out = put_zeros(scale - (digits.length - whole), out);
    return mempcpy(out, digits.bytes + whole, digits.length - whole);
}

char *cm_numeral_integer(int64_t value, char *out)
{
    out = put_sign(value < 0, out);
    return out + cm_format_count(magnitude_of(value), out);
}

char *cm_numeral_decimal(int64_t unscaled, uint32_t scale, char *out)
{
    char digits[CM_NUMBER_SIZE];
    return put_scaled((cm_text){digits, cm_format_count(magnitude_of(unscaled), digits)}, scale,
                      put_sign(unscaled < 0, out));
}

/* Divides a number of 32-bit limbs, the highest first, and returns the remainder. */
static uint32_t divide_limbs(uint32_t *limbs, size_t count, uint32_t divisor)
{
    uint64_t rest = 0;
    for (size_t i = 0; i < count; i++) {
        rest = rest << 32 | limbs[i];
        limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    return (uint32_t)rest;
}

char *cm_numeral_wide_decimal(cm_text unscaled, uint32_t scale, char *out)
{
    enum { LIMBS = CM_PARQUET_DECIMAL_BYTES / 4, DIGITS_AT_ONCE = 9 };
    const bool negative = unscaled.length && unscaled.bytes[0] & 0x80;
    char bytes[CM_PARQUET_DECIMAL_BYTES], digits[CM_PARQUET_DECIMAL_DIGITS + DIGITS_AT_ONCE];
    memset(bytes, negative ? 0xff : 0, sizeof bytes);
    memcpy(bytes + sizeof bytes - unscaled.length, unscaled.bytes, unscaled.length);
    /* To negate is to invert and add one, which carries as long as the result is 0. */
    uint32_t limbs[LIMBS];
    for (size_t i = LIMBS, carry = negative; i--; carry &= limbs[i] == 0)
        limbs[i] =
            (__builtin_bswap32(cm_load32(bytes + 4 * i)) ^ (negative ? UINT32_MAX : 0)) + (uint32_t)carry;

    char *const end = digits + sizeof digits, *first = end;
    for (size_t top = 0; top < LIMBS; top++)
        while (limbs[top]) {
            uint32_t part = divide_limbs(limbs + top, LIMBS - top, 1000000000);
            for (int i = 0; i < DIGITS_AT_ONCE; i++, part /= 10)
                *--first = (char)('0' + part % 10);
        }
    while (first < end && *first == '0')
        first++;
    return put_scaled((cm_text){first, (size_t)(end - first)}, scale, put_sign(negative, out));
}

/* Nearly all floats in a log were typed with few decimals. Below `limit`, where the type tells all whole
 * numbers of that many digits apart, rounding finds those digits, and one exact division proves them. */
static char *put_few_decimals(double value, bool single, char *out)
{
    const double limit = single ? 1e6 : 1e15;
    double power = 1;
    for (uint32_t scale = 0; scale <= -LEAST_PLAIN_POWER && fabs(value * power) < limit;
         scale++, power *= 10) {
        const int64_t unscaled = (int64_t)(value * power + copysign(0.5, value));
        if (single ? (float)unscaled / (float)power == (float)value : (double)unscaled / power == value)
            return cm_numeral_decimal(unscaled, scale, out);
    }
    return NULL;
}

/* The digits of a positive number, without zeros at their end, and the power of ten of the first. */
static size_t find_digits(double value, bool single, char digits[CM_NUMBER_SIZE], long *power)
{
    char text[CM_NUMBER_SIZE];
    const bool subnormal = value < (single ? FLT_MIN : DBL_MIN);
    for (int count = subnormal ? 1 : single ? FLT_DIG : DBL_DIG; count <= DBL_DECIMAL_DIG; count++) {
        snprintf(text, sizeof text, "%.*e", count - 1, value);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    size_t length = 0;
    const char *at = text;
    for (; *at != 'e'; at++)
        if (*at >= '0' && *at <= '9')
            digits[length++] = *at;
    *power = strtol(at + 1, NULL, 10);
    while (length > 1 && digits[length - 1] == '0')
        length--;
    return length;
}

static char *put_float(double value, bool single, char *out)
{
    if (isnan(value))
        return out;
    char *end = put_few_decimals(value, single, out);
    if (end)
        return end;
    out = put_sign(value < 0, out);
    if (isinf(value))
        return stpcpy(out, "inf");
    char room[CM_NUMBER_SIZE];
    long power;
    const cm_text digits = {room, find_digits(fabs(value), single, room, &power)};
    const long scale = (long)digits.length - 1 - power;
    if (power >= LEAST_PLAIN_POWER && power <= MOST_PLAIN_POWER)
        return put_zeros((size_t)CM_MAX(-scale, 0), put_scaled(digits, (size_t)CM_MAX(scale, 0), out));
    out = put_scaled(digits, CM_MAX(digits.length, 1) - 1, out);
    return cm_numeral_integer(power, stpcpy(out, power < 0 ? "e" : "e+"));
}

char *cm_numeral_double(double value, char *out)
{
    return put_float(value, false, out);
}

char *cm_numeral_float(float value, char *out)
{
    return put_float(value, true, out);
}

cm_text cm_numeral_respell(cm_text number, char room[CM_NUMERAL_SIZE])
{
    size_t digits = 0;
    while (digits < number.length && number.bytes[digits] >= '0' && number.bytes[digits] <= '9')
        digits++;
    double value;
    if (digits == number.length || !cm_parse_real(number, &value))
        return number;
    return (cm_text){room, (size_t)(cm_numeral_double(value, room) - room)};
}
