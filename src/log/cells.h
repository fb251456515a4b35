/* The further cells of one event, packed: those that are not empty, in the order of their columns.
 *
 * A cell is its column and a code, 16 bits each. A code below CM_CELL_PLAIN is an id in the column's
 * dictionary. Any other is CM_CELL_PLAIN plus the length of a text that follows, or CM_CELL_LONG before a
 * length of 32 bits and its text. So a value that repeats costs four bytes, and an empty cell costs nothing.
 */
#pragma once

#include "base/buffer.h"

enum { CM_CELL_HEAD = 4, CM_CELL_PLAIN = 0x8000, CM_CELL_LONG = 0xffff };

/* Every dictionary of a column starts with these. An event's activity may be renamed, and its resource may
 * come from another row, so a cell in their columns only points to the event. */
enum { CM_CODE_EMPTY, CM_CODE_ITS_ACTIVITY, CM_CODE_ITS_RESOURCE, CM_FIRST_VALUE_CODE };

/* A view. */
typedef struct {
    uint32_t column, code;
    cm_text text; /* if the code is CM_CELL_PLAIN or more */
} cm_cell;

static inline size_t cm_plain_cell_size(size_t length)
{
    return CM_CELL_HEAD + length + (length >= CM_CELL_LONG - CM_CELL_PLAIN ? sizeof(uint32_t) : 0);
}

/* Both return the byte after the cell. */
static inline char *cm_cell_put_code(char *to, uint32_t column, uint32_t code)
{
    cm_store32(to, column | code << 16);
    return to + CM_CELL_HEAD;
}

static inline char *cm_cell_put_plain(char *to, uint32_t column, cm_text text)
{
    to = cm_cell_put_code(to, column, (uint32_t)CM_MIN(CM_CELL_PLAIN + text.length, CM_CELL_LONG));
    if (CM_UNLIKELY(CM_CELL_PLAIN + text.length >= CM_CELL_LONG)) {
        cm_store32(to, (uint32_t)text.length);
        to += sizeof(uint32_t);
    }
    return mempcpy(to, text.bytes, text.length);
}

/* Appends nothing for an empty text. */
static inline bool cm_cell_append_plain(cm_buffer *cells, uint32_t column, cm_text text, cm_error *err)
{
    if (!cm_buffer_reserve(cells, cm_plain_cell_size(text.length), err))
        return false;
    if (text.length)
        cells->length =
            (size_t)(cm_cell_put_plain(cells->bytes + cells->length, column, text) - cells->bytes);
    return true;
}

/* Moves *from past the cell. */
static inline cm_cell cm_cell_take(const char **from)
{
    const uint32_t head = cm_load32(*from);
    cm_cell cell = {head & 0xffff, head >> 16, {*from + CM_CELL_HEAD, 0}};
    if (cell.code >= CM_CELL_PLAIN)
        cell.text.length = cell.code - CM_CELL_PLAIN;
    if (CM_UNLIKELY(cell.code == CM_CELL_LONG))
        cell.text = (cm_text){cell.text.bytes + sizeof(uint32_t), cm_load32(cell.text.bytes)};
    *from = cell.text.bytes + cell.text.length;
    return cell;
}
