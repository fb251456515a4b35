/* Takes the parts of a number off the front of a text. */
#pragma once

#include "base/text.h"

/* Whether one of the two bytes was there. */
static inline bool cm_take_either(cm_text *rest, char one, char other)
{
    if (!rest->length || (rest->bytes[0] != one && rest->bytes[0] != other))
        return false;
    *rest = cm_text_after(*rest, 1);
    return true;
}

/* Returns the digits, which may be none. */
static inline cm_text cm_take_digits(cm_text *rest)
{
    cm_text digits = {rest->bytes, 0};
    while (digits.length < rest->length && rest->bytes[digits.length] >= '0' &&
           rest->bytes[digits.length] <= '9')
        digits.length++;
    *rest = cm_text_after(*rest, digits.length);
    return digits;
}
