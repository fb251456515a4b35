#include "base/formula.h"

static size_t skip_digits(cm_text text, size_t *at)
{
    size_t begin = *at;
    while (*at < text.length && text.bytes[*at] >= '0' && text.bytes[*at] <= '9')
        ++*at;
    return *at - begin;
}

static bool skip_either(cm_text text, size_t *at, char one, char other)
{
    bool found = *at < text.length && (text.bytes[*at] == one || text.bytes[*at] == other);
    *at += found;
    return found;
}

static bool is_plain_number(cm_text text)
{
    size_t at = 0;
    skip_either(text, &at, '+', '-');
    size_t digits = skip_digits(text, &at);
    if (skip_either(text, &at, '.', '.'))
        digits += skip_digits(text, &at);
    if (skip_either(text, &at, 'e', 'E')) {
        skip_either(text, &at, '+', '-');
        if (!skip_digits(text, &at))
            return false;
    }
    return digits && at == text.length;
}

bool cm_is_formula(cm_text text)
{
    if (text.length < 2)
        return false;
    char first = text.bytes[0];
    if (first == '+' || first == '-')
        return !is_plain_number(text);
    return first == '=' || first == '@' || first == '\t' || first == '\r';
}

bool cm_is_formula_behind_guards(cm_text text)
{
    while (text.length && text.bytes[0] == '\'')
        text = (cm_text){text.bytes + 1, text.length - 1};
    return cm_is_formula(text);
}
