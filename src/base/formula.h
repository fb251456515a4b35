/* Text that a spreadsheet would run, and the leading ' that stops it. */
#pragma once

#include "base/text.h"

/* It starts with =, +, -, @, tab or CR, is longer than one character and is not a plain number. */
bool cm_is_formula(cm_text text);

/* A formula after any number of ', none included. A converted log adds one ' to each of these, so that its
 * reader can take exactly one off again. */
bool cm_is_formula_behind_guards(cm_text text);

/* Undoes that. */
static inline cm_text cm_without_guard(cm_text text)
{
    bool guarded = text.length && text.bytes[0] == '\'' && cm_is_formula_behind_guards(text);
    return guarded ? cm_text_after(text, 1) : text;
}
