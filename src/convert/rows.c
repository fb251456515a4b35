#include "convert/rows.h"

#include <stdlib.h>

/* Merges the changes with the cells. */
static void change_cells(const cm_export *export, cm_export_row *row, cm_text changes)
{
    cm_export_cell *const merged = row->spare, *to = merged;
    const cm_export_cell *old = row->cells, *const end = old + row->cell_count;
    for (const char *at = changes.bytes; at < changes.bytes + changes.length;) {
        const cm_cell cell = cm_cell_take(&at);
        const uint32_t column = export->places[cell.column];
        if (column == CM_NO_ID)
            continue;
        while (old < end && old->column < column)
            *to++ = *old++;
        old += old < end && old->column == column;
        if (cell.code != CM_CODE_EMPTY)
            *to++ = (cm_export_cell){column, cm_schema_cell(export->plan.schema, cell)};
    }
    while (old < end)
        *to++ = *old++;
    row->spare = row->cells;
    row->cells = merged;
    row->cell_count = (size_t)(to - merged);
}

static bool open_run(cm_export *export, cm_export_row *row, cm_error *err)
{
    if (!row->cells) {
        row->cells = cm_allocate(export->columns.count, sizeof *row->cells, err);
        row->spare = cm_allocate(export->columns.count, sizeof *row->spare, err);
    }
    row->cell_count = 0;
    return cm_export_next_run(export, &row->run, err);
}

bool cm_export_next_row(cm_export *export, cm_export_row *row, cm_error *err)
{
    if (!(cm_ok(err) && cm_event_run_has_more(&row->run)) && !open_run(export, row, err)) {
        free(row->cells);
        free(row->spare);
        *row = (cm_export_row){0};
        return false;
    }
    cm_text changes;
    row->place = row->run.place;
    row->event = cm_event_run_take(&row->run, &changes);
    row->closes = cm_event_run_has_closed(&row->run);
    row->id = row->run.id;
    row->activity = export->plan.schema->activities.names[row->event.activity];
    row->resource = export->plan.schema->resources.names[row->event.resource];
    if (changes.length)
        change_cells(export, row, changes);
    return true;
}
