#include "base/json.h"

#include <math.h>
#include <unistr.h>

#include "base/buffer.h"

json_t *cm_json_text(cm_text text)
{
    cm_buffer clean = {0};
    cm_error err = {0};
    for (const uint8_t *bad; (bad = u8_check((const uint8_t *)text.bytes, text.length));) {
        size_t good = (size_t)((const char *)bad - text.bytes);
        cm_buffer_append(&clean, text.bytes, good, &err);
        cm_buffer_print(&clean, &err, "\\x%02x", *bad);
        text = (cm_text){text.bytes + good + 1, text.length - good - 1};
    }
    cm_buffer_append(&clean, text.bytes, text.length, &err);
    json_t *string = cm_ok(&err) ? json_stringn_nocheck(clean.bytes, clean.length) : NULL;
    cm_buffer_free(&clean);
    return string;
}

json_t *cm_json_fraction(double value)
{
    return json_real(round(value * 1e6) / 1e6);
}

json_t *cm_json_seconds(cm_sum microseconds)
{
    return json_real((double)microseconds / 1e6);
}
