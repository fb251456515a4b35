#include "base/pattern.h"

#include <fnmatch.h>

void cm_globber_free(cm_globber *globber)
{
    cm_buffer_free(&globber->copy);
    if (globber->utf8)
        freelocale(globber->utf8);
    *globber = (cm_globber){0};
}

bool cm_glob_matches(cm_globber *globber, const char *pattern, cm_text text, cm_error *err)
{
    cm_buffer *copy = &globber->copy;
    copy->length = 0;
    if (!cm_buffer_append(copy, text.bytes, text.length, err))
        return false;
    /* A NUL would end the text early. No pattern holds one, so any other control character can stand for it.
     */
    for (char *zero = copy->bytes; (zero = memchr(zero, 0, (size_t)(copy->bytes + text.length - zero)));)
        *zero = '\x1a';
    copy->bytes[text.length] = '\0';
    if (cm_text_is_ascii(text) && cm_text_is_ascii(cm_text_of(pattern)))
        return fnmatch(pattern, copy->bytes, 0) == 0;
    if (!globber->utf8 && !(globber->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0)))
        return cm_fail_system(err, "cannot match %s without the locale C.UTF-8", cm_show(text).text);
    const locale_t before = uselocale(globber->utf8);
    const bool matches = fnmatch(pattern, copy->bytes, 0) == 0;
    uselocale(before);
    return matches;
}
