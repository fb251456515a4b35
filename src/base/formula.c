#include "base/formula.h"

#include "base/take.h"

static bool is_plain_number(cm_text text)
{
    cm_take_either(&text, '+', '-');
    size_t digits = cm_take_digits(&text).length;
    if (cm_take_either(&text, '.', '.'))
        digits += cm_take_digits(&text).length;
    if (cm_take_either(&text, 'e', 'E')) {
        cm_take_either(&text, '+', '-');
        if (!cm_take_digits(&text).length)
            return false;
    }
    return digits && text.length == 0;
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
        text = cm_text_after(text, 1);
    return cm_is_formula(text);
}
