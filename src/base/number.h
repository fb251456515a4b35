/* Numbers as text: exact for files, rounded for people, and as users type them. No locale applies. */
#pragma once

#include <stdbool.h>

#include "base/text.h"

#define CM_NUMBER_SIZE 48

/* These write a number and a NUL, and return the length. Decimals are at most six, with no trailing zeros. */
size_t cm_format_count(uint64_t count, char out[CM_NUMBER_SIZE]);
size_t cm_format_seconds(cm_sum microseconds, char out[CM_NUMBER_SIZE]);
/* `value` must be finite. */
size_t cm_format_fraction(double value, char out[CM_NUMBER_SIZE]);

/* Rounded to the nearest, and 0 for no items. */
static inline cm_sum cm_mean(cm_sum total, uint64_t count)
{
    return count ? (total + count / 2) / count : 0;
}

/* For messages. Use it within one expression: printf("%s", cm_show_count(n).text). */
typedef struct {
    char text[CM_NUMBER_SIZE];
} cm_figure;

cm_figure cm_show_count(uint64_t count);    /* 9,119 */
cm_figure cm_show_size(uint64_t bytes);     /* 1.5 GiB */
cm_figure cm_show_duration(double seconds); /* 3.2 days */
cm_figure cm_show_hours(double seconds);    /* the same, but never in days: 77 h */

/* These are false unless the whole text is a value that fits. */
bool cm_parse_count(const char *text, uint64_t *count);          /* 1000, 1e6, 2.5M, 10k: powers of 1000 */
bool cm_parse_size(const char *text, uint64_t *bytes);           /* 512M, 1.5GiB, 4gb: powers of 1024 */
bool cm_parse_duration(const char *text, int64_t *microseconds); /* 90m, 1.5h, 14d, 1h30m, 0 */
bool cm_parse_real(cm_text text, double *value);                 /* as the next, of up to 255 bytes */
bool cm_parse_fraction(const char *text, double *value);         /* 0.5, -1, 1e-3 */
