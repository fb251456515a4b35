/* A converted log as rows. Not collective. */
#pragma once

#include "convert/export.h"

typedef struct {
    uint32_t column; /* among the further ones that are written */
    cm_text text;
} cm_export_cell;

/* Zeroed stands before the first. The texts are valid until the next. */
typedef struct {
    cm_event event;
    uint64_t place; /* in its case, from 1 */
    bool closes;
    cm_text id, activity, resource;
    cm_export_cell *cells; /* those that are not empty, in the order of their columns */
    size_t cell_count;

    cm_event_run run;
    cm_export_cell *spare;
} cm_export_row;

/* Moves to this rank's next row. False at the end, and on failure. The row then holds no memory. */
bool cm_export_next_row(cm_export *export, cm_export_row *row, cm_error *err);
