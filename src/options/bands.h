/* The bands into which --bands cuts a column of numbers. */
#pragma once

#include "base/text.h"
#include "options/options.h"

/* Reads "5000,25000". Release the bands with cm_bands_free, also after a failure. */
bool cm_bands_parse(cm_bands *bands, const char *written, cm_error *err);
void cm_bands_free(cm_bands *bands);

/* The band of a number, which is a rank as by cm_decimal_rank. */
static inline size_t cm_band_of(const cm_bands *bands, cm_sum number)
{
    size_t low = 0, high = bands->limit_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (bands->limits[middle] <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* "<5000", "5000..25000" or ">=25000". The first band has no `from`, and the last no `to`. Release it with
 * free(). */
char *cm_band_name(cm_text from, cm_text to, cm_error *err);
