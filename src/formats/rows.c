#include "formats/rows.h"

#include <stdlib.h>

#include "base/memory.h"

cm_rows *cm_rows_new(size_t column_count, cm_error *err)
{
    cm_rows *rows = cm_allocate(1, sizeof *rows, err);
    if (!rows)
        return NULL;
    rows->column_count = column_count;
    rows->columns = cm_allocate(column_count, sizeof(cm_text *), err);
    rows->used = cm_allocate(column_count, sizeof *rows->used, err);
    rows->forms = cm_allocate(column_count, sizeof *rows->forms, err);
    if (rows->columns && rows->used && rows->forms)
        return rows;
    cm_rows_free(rows);
    return NULL;
}

static bool list_as_used(cm_rows *rows, size_t column, cm_error *err)
{
    if (rows->columns[column])
        return true;
    rows->columns[column] = cm_allocate(CM_BATCH_ROWS, sizeof(cm_text), err);
    if (!rows->columns[column])
        return false;
    for (size_t row = 0; row < CM_BATCH_ROWS; row++)
        rows->columns[column][row] = cm_empty_cell();
    size_t at = rows->used_count++;
    for (; at > 0 && rows->used[at - 1] > column; at--)
        rows->used[at] = rows->used[at - 1];
    rows->used[at] = (uint32_t)column;
    return true;
}

bool cm_rows_use(cm_rows *rows, size_t column, cm_error *err)
{
    rows->forms[column].needs_text = true;
    return list_as_used(rows, column, err);
}

bool cm_rows_use_codes(cm_rows *rows, size_t column, cm_error *err)
{
    cm_column_forms *forms = &rows->forms[column];
    return cm_rows_use(rows, column, err) &&
           (forms->codes || (forms->codes = cm_allocate(CM_BATCH_ROWS, sizeof *forms->codes, err)));
}

bool cm_rows_use_times(cm_rows *rows, size_t column, cm_error *err)
{
    cm_column_forms *forms = &rows->forms[column];
    return list_as_used(rows, column, err) &&
           (forms->times || (forms->times = cm_allocate(CM_BATCH_ROWS, sizeof *forms->times, err)));
}

void cm_rows_pick(cm_rows *rows, const cm_picks *picks)
{
    for (size_t i = 0; i < rows->used_count; i++) {
        cm_text *cells = rows->columns[rows->used[i]];
        const cm_column_forms *forms = &rows->forms[rows->used[i]];
        CM_PICK(cells, picks);
        if (forms->times)
            CM_PICK(forms->times, picks);
        if (forms->codes && forms->dictionary)
            CM_PICK(forms->codes, picks);
    }
    CM_PICK(rows->offsets, picks);
    CM_PICK(rows->lines, picks);
    if (rows->traced)
        CM_PICK(rows->traces, picks);
    if (!rows->all_whole) {
        CM_PICK(rows->widths, picks);
        CM_PICK(rows->shapes, picks);
    }
    rows->count = picks->count;
}

void cm_rows_keep(cm_rows *rows, const bool *keep)
{
    cm_picks picks = {0};
    for (size_t row = 0; row < rows->count; row++) {
        picks.rows[picks.count] = (uint16_t)row;
        picks.count += keep[row];
    }
    cm_rows_pick(rows, &picks);
}

void cm_rows_free(cm_rows *rows)
{
    if (!rows)
        return;
    for (size_t i = 0; i < rows->used_count; i++) {
        free(rows->columns[rows->used[i]]);
        free(rows->forms[rows->used[i]].times);
        free(rows->forms[rows->used[i]].codes);
    }
    free(rows->forms);
    free(rows->columns);
    free(rows->used);
    free(rows);
}

cm_text cm_empty_cell(void)
{
    static const char padding[CM_PADDING];
    return (cm_text){padding, 0};
}
