/* Packs the further cells of a batch of rows, column by column (see log/cells.h). */
#pragma once

#include "load/intake/column_map.h"
#include "load/intake/dictionaries.h"

/* Set the first two members, which are borrowed, and zero the rest. */
typedef struct {
    const cm_column_map *map;
    const cm_dictionaries *dictionaries;
    cm_column_places places;       /* in the file being read */
    struct cm_column_codes *codes; /* for the first places */
    cm_buffer bytes;
    cm_text cells[CM_BATCH_ROWS]; /* by row; padded */
} cm_cell_packer;

/* Prepares for a file, and puts its columns in use. */
bool cm_cell_packer_enter(cm_cell_packer *packer, const cm_layout *layout, cm_rows *rows, cm_error *err);

/* Fills `cells`. The rows' cells must be UTF-8. */
bool cm_cell_packer_pack(cm_cell_packer *packer, const cm_rows *rows, cm_error *err);

void cm_cell_packer_free(cm_cell_packer *packer);
