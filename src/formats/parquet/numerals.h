/* Numbers as a CSV export would spell them. Each writes at `out`, and returns the byte after it. */
#pragma once

#include "base/number.h"
#include "base/text.h"

/* What any of them needs at `out`. */
#define CM_NUMERAL_SIZE 96

char *cm_numeral_integer(int64_t value, char *out);

/* The fewest digits that read back as the same number: 0.1, 42, 1e+21, inf. NaN is nothing. */
char *cm_numeral_double(double value, char *out);
char *cm_numeral_float(float value, char *out);

/* With exactly `scale` decimals. The bytes are big-endian, in two's complement, and at most 32. */
char *cm_numeral_decimal(int64_t unscaled, uint32_t scale, char *out);
char *cm_numeral_wide_decimal(cm_text unscaled, uint32_t scale, char *out);

/* A number as JSON or XML has it, spelled as above: 4.50E3 is 4500. Whole numbers, which may be ids of any
 * length, and what is no number stay as they are. */
cm_text cm_numeral_respell(cm_text number, char room[CM_NUMERAL_SIZE]);
