#include "base/utf8.h"

#include <unistr.h>

bool cm_append_as_utf8(cm_buffer *out, cm_text text, cm_error *err)
{
    for (const uint8_t *bad; text.length && (bad = u8_check((const uint8_t *)text.bytes, text.length));) {
        size_t good = (size_t)((const char *)bad - text.bytes);
        if (!cm_buffer_append(out, text.bytes, good, err) || !cm_buffer_print(out, err, "\\x%02x", *bad))
            return false;
        text = (cm_text){text.bytes + good + 1, text.length - good - 1};
    }
    return cm_buffer_append(out, text.bytes, text.length, err);
}
