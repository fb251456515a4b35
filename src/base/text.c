#include "base/text.h"

#include <stdio.h>
#include <unistr.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

cm_text cm_text_trim(cm_text text)
{
    while (text.length && is_blank(text.bytes[0]))
        text = cm_text_after(text, 1);
    while (text.length && is_blank(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

static int fold(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool cm_text_equal_folded(cm_text a, cm_text b)
{
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (fold(a.bytes[i]) != fold(b.bytes[i]))
            return false;
    return true;
}

bool cm_text_starts_with_folded(cm_text text, cm_text prefix)
{
    return text.length >= prefix.length && cm_text_equal_folded((cm_text){text.bytes, prefix.length}, prefix);
}

bool cm_text_same_name(cm_text a, cm_text b)
{
    return cm_text_equal_folded(cm_text_trim(a), cm_text_trim(b));
}

bool cm_text_is_utf8(cm_text text)
{
    return u8_check((const uint8_t *)text.bytes, text.length) == NULL;
}

cm_shown cm_show(cm_text text)
{
    cm_shown shown = {"\""};
    const size_t room = sizeof shown.text - sizeof "\\xff...\"";
    size_t used = 1, at = 0;
    while (at < text.length && used < room) {
        ucs4_t character;
        int size = u8_mbtoucr(&character, (const uint8_t *)text.bytes + at, text.length - at);
        if (size > 0 && character >= ' ' && (character < 0x7f || character >= 0xa0)) {
            memcpy(shown.text + used, text.bytes + at, (size_t)size);
            used += (size_t)size;
            at += (size_t)size;
        } else {
            used += (size_t)snprintf(shown.text + used, sizeof "\\xff", "\\x%02x", (uint8_t)text.bytes[at++]);
        }
    }
    snprintf(shown.text + used, sizeof shown.text - used, at < text.length ? "...\"" : "\"");
    return shown;
}
