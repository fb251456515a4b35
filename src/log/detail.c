#include "log/detail.h"

#include "base/varint.h"

enum { POSITION = 1, TRACE = 2, MARKS = 4, ORDER = 8, INSTANCE = 16 };

static char *put_number(char *at, uint64_t value, int member, char *members)
{
    if (!value)
        return at;
    *members = (char)(*members | member);
    return cm_varint_put(at, value);
}

bool cm_detail_encode(const cm_detail *detail, cm_buffer *bytes, cm_error *err)
{
    bytes->length = 0;
    if (!cm_buffer_reserve(bytes, 1 + 4 * CM_VARINT_SIZE + sizeof detail->order, err))
        return false;
    char *members = bytes->bytes, *at = members + 1;
    *members = 0;
    at = put_number(at, detail->position, POSITION, members);
    at = put_number(at, detail->trace, TRACE, members);
    at = put_number(at, detail->marks, MARKS, members);
    if (detail->order != CM_NO_ORDER) {
        *members |= ORDER;
        at = mempcpy(at, &detail->order, sizeof detail->order);
    }
    at = put_number(at, detail->instance.length, INSTANCE, members);
    if (*members || detail->payload.length)
        bytes->length = (size_t)(at - members);
    return cm_buffer_append(bytes, detail->instance.bytes, detail->instance.length, err) &&
           cm_buffer_append(bytes, detail->payload.bytes, detail->payload.length, err);
}

cm_detail cm_detail_decode(cm_text bytes)
{
    cm_detail detail = {.order = CM_NO_ORDER, .rows = 1};
    if (bytes.length == 0)
        return detail;
    const char members = bytes.bytes[0], *at = bytes.bytes + 1;
    detail.position = members & POSITION ? cm_varint_take(&at) : 0;
    detail.trace = members & TRACE ? cm_varint_take(&at) : 0;
    detail.marks = members & MARKS ? cm_varint_take(&at) : 0;
    if (members & ORDER) {
        memcpy(&detail.order, at, sizeof detail.order);
        at += sizeof detail.order;
    }
    if (members & INSTANCE)
        detail.instance = cm_counted_take(&at);
    detail.payload = (cm_text){at, (size_t)(bytes.bytes + bytes.length - at)};
    return detail;
}
