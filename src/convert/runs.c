#include "convert/runs.h"

/* Walks packed cells. Past the last, it stands on one of a column after all others. */
typedef struct {
    cm_cell cell;
    const char *begin, *next, *end;
} cursor;

CM_INLINE void advance(cursor *c)
{
    c->begin = c->next;
    c->cell = c->next < c->end ? cm_cell_take(&c->next) : (cm_cell){.column = CM_NO_ID};
}

CM_INLINE cursor cursor_over(cm_text cells)
{
    cursor c = {.next = cells.bytes, .end = cells.bytes + cells.length};
    advance(&c);
    return c;
}

/* A text may have a code in one event, and none in another. */
CM_INLINE bool are_equal(const cm_schema *schema, cm_cell a, cm_cell b)
{
    if (a.code < CM_CELL_PLAIN && b.code < CM_CELL_PLAIN)
        return a.code == b.code;
    return cm_padded_equal(cm_schema_cell(schema, a), cm_schema_cell(schema, b));
}

bool cm_find_changes(const cm_schema *schema, cm_text before, cm_text after, cm_buffer *changes,
                     cm_error *err)
{
    changes->length = 0;
    if (!cm_buffer_reserve(changes, before.length + after.length + CM_SHORT_TEXT, err))
        return false;
    if (cm_padded_equal(before, after))
        return true;
    char *to = changes->bytes;
    for (cursor old = cursor_over(before), new = cursor_over(after);
         old.cell.column != CM_NO_ID || new.cell.column != CM_NO_ID;) {
        if (old.cell.column < new.cell.column) {
            to = cm_cell_put_code(to, old.cell.column, CM_CODE_EMPTY);
            advance(&old);
            continue;
        }
        const bool was_there = old.cell.column == new.cell.column;
        if (!was_there || !are_equal(schema, old.cell, new.cell))
            to = cm_padded_copy(to, (cm_text){new.begin, (size_t)(new.next - new.begin)});
        if (was_there)
            advance(&old);
        advance(&new);
    }
    changes->length = (size_t)(to - changes->bytes);
    return true;
}
