#include "base/page_name.h"

#include <stdio.h>

#include "base/hash.h"

#define NAME_BYTES 300

/* The length of the longest start of `name` that fits, in whole characters. Escaped, it takes at most
 * `written` bytes. */
static size_t fitting_length(cm_text name, size_t *written)
{
    *written = 0;
    for (size_t i = 0; i < name.length; i++) {
        unsigned char byte = (unsigned char)name.bytes[i];
        bool continues = (byte & 0xC0) == 0x80;
        if (*written >= NAME_BYTES && !continues)
            return i;
        *written += byte < ' ' || byte == '<' ? strlen("\\u003c") : byte == '"' || byte == '\\' ? 2 : 1;
    }
    return name.length;
}

json_t *cm_page_name_value(cm_text name)
{
    size_t written, length = fitting_length(name, &written);
    if (length == name.length)
        return cm_text_is_utf8(name) ? json_stringn_nocheck(name.bytes, length) : cm_json_text(name);
    char cut[NAME_BYTES + 32];
    length = CM_MIN(length, NAME_BYTES + 4); /* a broken character may go on for ever */
    memcpy(cut, name.bytes, length);
    length += (size_t)snprintf(cut + length, sizeof cut - length, "… #%08x", (unsigned)cm_hash(name));
    return cm_json_text((cm_text){cut, length});
}

bool cm_page_name_is_plain(cm_text name)
{
    size_t written;
    return fitting_length(name, &written) == name.length && written == name.length && cm_text_is_utf8(name);
}
