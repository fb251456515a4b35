/* Users' numbers, read for comparing. A double would make equals of neighbouring 18-digit
 * sequence numbers. */
#pragma once

#include "base/number.h"
#include "base/text.h"

/* The most significant digits that a rank has. */
#define CM_DECIMAL_DIGITS 38

/* Reads 12, -3.5, 3,5 or 1e-3, with up to 26 digits before the point; digits past the 12th decimal are
 * dropped. *rank is unsigned, in the order of the numbers, and never the largest cm_sum. */
bool cm_decimal_rank(cm_text text, cm_sum *rank);

/* Whether a number is like 1,250, whose comma is read as a point but may have been meant to group digits. */
bool cm_decimal_is_ambiguous(cm_text text);

/* The greatest number with so many significant digits that is no greater. Both are ranks. */
cm_sum cm_decimal_floor(cm_sum rank, int digits);

/* A rank's number in full, with a point and no trailing zeros. */
cm_figure cm_decimal_text(cm_sum rank);
