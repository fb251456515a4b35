#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "base/text.h"

/* The number of a unit may be followed by any of `names`, which blanks separate. */
typedef struct {
    const char *names;
    long double size;
} unit;

/* A decimal number without a sign. A long double holds every 64-bit integer. */
static bool take_number(const char **text, long double *value)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end = NULL;
    *value = strtold_l(*text, &end, plain);
    freelocale(plain);
    size_t length = (size_t)(end - *text);
    bool decimal = length && length <= strspn(*text, "0123456789.eE+-") && **text != '+' && **text != '-';
    *text = end;
    return decimal;
}

static bool is_among(cm_text word, const char *names)
{
    for (;; names++) {
        size_t length = strcspn(names, " ");
        if (cm_text_equal_folded(word, (cm_text){names, length}))
            return true;
        names += length;
        if (!*names)
            return false;
    }
}

/* A number and its unit, multiplied. The units end with one that has no names. */
static bool take_amount(const char **text, const unit *units, long double *amount)
{
    if (!take_number(text, amount))
        return false;
    cm_text word = {*text, strcspn(*text, "0123456789")};
    *text += word.length;
    for (; units->names; units++)
        if (is_among(cm_text_trim(word), units->names)) {
            *amount *= units->size;
            return true;
        }
    return false;
}

bool cm_parse_count(const char *text, uint64_t *count)
{
    static const unit units[] = {{"", 1}, {"k", 1e3L}, {"m", 1e6L}, {"g", 1e9L}, {"t", 1e12L}, {0}};
    long double amount;
    if (!take_amount(&text, units, &amount) || *text || roundl(amount) >= 0x1p64L)
        return false;
    *count = (uint64_t)roundl(amount);
    return fabsl(amount - roundl(amount)) <= amount * 0x1p-60L; /* 1.1k is whole, but for rounding */
}

bool cm_parse_size(const char *text, uint64_t *bytes)
{
    static const unit units[] = {
        {" b", 1}, {"k kb kib", 0x1p10L}, {"m mb mib", 0x1p20L}, {"g gb gib", 0x1p30L}, {"t tb tib", 0x1p40L},
        {0}};
    long double amount;
    if (!take_amount(&text, units, &amount) || *text || amount >= 0x1p62L)
        return false;
    *bytes = (uint64_t)roundl(amount);
    return true;
}

bool cm_parse_duration(const char *text, int64_t *microseconds)
{
    static const unit units[] = {{"us", 1},
                                 {"ms", 1e3L},
                                 {"s sec second seconds", 1e6L},
                                 {"m min minute minutes", 60e6L},
                                 {"h hour hours", 3600e6L},
                                 {"d day days", 86400e6L},
                                 {"w week weeks", 604800e6L},
                                 {0}};
    long double total = 0, amount;
    if (strchr(text, 'M')) /* 6M may well mean months */
        return false;
    if (strcmp(text, "0") != 0) {
        do {
            if (!take_amount(&text, units, &amount))
                return false;
            total += amount;
        } while (*text);
    }
    if (total >= 0x1p62L)
        return false;
    *microseconds = (int64_t)roundl(total);
    return true;
}

bool cm_parse_fraction(const char *text, double *value)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end = NULL;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && !text[strspn(text, "0123456789.eE+-")] && !*end && isfinite(*value);
}

bool cm_parse_real(cm_text text, double *value)
{
    char string[256];
    if (text.length >= sizeof string || memchr(text.bytes, 0, text.length))
        return false;
    *(char *)mempcpy(string, text.bytes, text.length) = '\0';
    return cm_parse_fraction(string, value);
}
