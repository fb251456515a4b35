#include "base/decimal.h"

#include "base/take.h"

enum { DECIMALS = 12, MAX_EXPONENT_DIGITS = 3 };

#define ZERO ((cm_sum)1 << 127) /* its rank */

/* Returns whether it is a minus. */
static bool take_sign(cm_text *rest)
{
    return cm_take_either(rest, '+', '-') && rest->bytes[-1] == '-';
}

static bool take_exponent(cm_text *rest, int64_t *exponent)
{
    if (!cm_take_either(rest, 'e', 'E'))
        return true;
    bool negative = take_sign(rest);
    cm_text digits = cm_take_digits(rest);
    if (digits.length == 0 || digits.length > MAX_EXPONENT_DIGITS)
        return false;
    for (size_t i = 0; i < digits.length; i++)
        *exponent = *exponent * 10 + (digits.bytes[i] - '0');
    *exponent = negative ? -*exponent : *exponent;
    return true;
}

static cm_sum power_of_ten(int exponent)
{
    static const uint64_t powers[] = {1,      10,      100,      1000,      10000,
                                      100000, 1000000, 10000000, 100000000, 1000000000};
    cm_sum power = powers[exponent % 10];
    for (; exponent >= 10; exponent -= 10)
        power *= 10 * powers[9];
    return power;
}

/* The first `count` digits of whole and fraction together, continued with zeros. */
static bool leading_digits(cm_text whole, cm_text fraction, int64_t count, cm_sum *value)
{
    const int64_t written = CM_MIN(count, (int64_t)(whole.length + fraction.length));
    int64_t significant = 0;
    cm_sum digits = 0;
    for (size_t i = 0; (int64_t)i < written; i++) {
        const int digit = i < whole.length ? whole.bytes[i] : fraction.bytes[i - whole.length];
        digits = digits * 10 + (unsigned)(digit - '0');
        if (digits && ++significant > CM_DECIMAL_DIGITS)
            return false;
    }
    if (digits && significant + count - written > CM_DECIMAL_DIGITS)
        return false;
    *value = digits ? digits * power_of_ten((int)(count - written)) : 0;
    return true;
}

bool cm_decimal_rank(cm_text text, cm_sum *rank)
{
    cm_text rest = cm_text_trim(text), fraction = {0};
    bool negative = take_sign(&rest);
    cm_text whole = cm_take_digits(&rest);
    if (cm_take_either(&rest, '.', ','))
        fraction = cm_take_digits(&rest);
    int64_t exponent = 0;
    cm_sum size = 0;
    if (whole.length + fraction.length == 0 || !take_exponent(&rest, &exponent) || rest.length ||
        !leading_digits(whole, fraction, (int64_t)whole.length + exponent + DECIMALS, &size))
        return false;
    *rank = negative ? ZERO - size : ZERO + size;
    return true;
}

bool cm_decimal_is_ambiguous(cm_text text)
{
    cm_text rest = cm_text_trim(text);
    if (rest.length < 5 || rest.bytes[rest.length - 4] != ',')
        return false;
    take_sign(&rest);
    cm_text whole = cm_take_digits(&rest);
    return whole.length >= 1 && whole.length <= 3 && whole.bytes[0] != '0' &&
           cm_take_either(&rest, ',', ',') && cm_take_digits(&rest).length == 3;
}

static cm_sum size_of(cm_sum rank)
{
    return rank < ZERO ? ZERO - rank : rank - ZERO;
}

cm_sum cm_decimal_floor(cm_sum rank, int digits)
{
    const cm_sum size = size_of(rank);
    const uint64_t high = (uint64_t)(size >> 64);
    /* A bit is 0.301 digits, which 1233 / 4096 is near enough to be wrong by one at most. */
    const int bits = high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)size | 1),
              least = bits * 1233 / 4096;
    const int own = least + (size >= power_of_ten(least));
    if (own <= digits)
        return rank;
    const cm_sum step = power_of_ten(own - digits), rest = size % step;
    return rank - (rank < ZERO && rest ? step - rest : rest);
}

cm_figure cm_decimal_text(cm_sum rank)
{
    char digits[CM_NUMBER_SIZE]; /* the last first */
    size_t count = 0, zeros = 0, length = 0;
    for (cm_sum size = size_of(rank); size || count <= DECIMALS; size /= 10)
        digits[count++] = (char)('0' + size % 10);
    while (zeros < DECIMALS && digits[zeros] == '0')
        zeros++;
    cm_figure figure = {0};
    if (rank < ZERO)
        figure.text[length++] = '-';
    while (count-- > zeros) {
        if (count == DECIMALS - 1)
            figure.text[length++] = '.';
        figure.text[length++] = digits[count];
    }
    return figure;
}
