#include "join/keys.h"

#include "base/padded.h"
#include "base/varint.h"

const cm_text *cm_keys_of(cm_keys *keys, const cm_rows *rows, cm_error *err)
{
    if (keys->count == 1)
        return rows->columns[keys->columns[0]];
    size_t room = 0;
    for (size_t part = 0; part < keys->count; part++)
        for (size_t row = 0; row < rows->count; row++)
            room += CM_VARINT_SIZE + rows->columns[keys->columns[part]][row].length;
    if (!cm_buffer_reserve(&keys->made.bytes, room, err))
        return NULL;
    char *at = keys->made.bytes.bytes;
    for (size_t row = 0; row < rows->count; row++) {
        const char *begin = at;
        size_t filled = 0;
        for (size_t part = 0; part < keys->count; part++) {
            cm_text cell = rows->columns[keys->columns[part]][row];
            at = cm_padded_copy(part + 1 < keys->count ? cm_varint_put(at, cell.length) : at, cell);
            filled += cell.length;
        }
        keys->made.texts[row] = (cm_text){begin, filled ? (size_t)(at - begin) : 0};
    }
    return keys->made.texts;
}
