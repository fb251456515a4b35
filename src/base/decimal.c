#include "base/decimal.h"

#include "base/take.h"

enum { DECIMALS = 12, MAX_DIGITS = 38, MAX_EXPONENT_DIGITS = 3 };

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

/* The first `count` digits of whole and fraction together, continued with zeros. */
static bool leading_digits(cm_text whole, cm_text fraction, int64_t count, cm_sum *value)
{
    int significant = 0;
    for (size_t i = 0; (int64_t)i < count; i++) {
        int digit = i < whole.length                     ? whole.bytes[i]
                    : i - whole.length < fraction.length ? fraction.bytes[i - whole.length]
                                                         : '0';
        *value = *value * 10 + (unsigned)(digit - '0');
        if (*value && ++significant > MAX_DIGITS)
            return false;
    }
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
    cm_sum size = 0, zero = (cm_sum)1 << 127;
    if (whole.length + fraction.length == 0 || !take_exponent(&rest, &exponent) || rest.length ||
        !leading_digits(whole, fraction, (int64_t)whole.length + exponent + DECIMALS, &size))
        return false;
    *rank = negative ? zero - size : zero + size;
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
