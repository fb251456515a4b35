/* Carries the further columns of every row through to its event, as the payload: a counted text for each
 * column that any file has. Columns of several files are one if their names are, as a COL would
 * match them. */
#pragma once

#include "formats/columns/further.h"
#include "load/intake/intake.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    const cm_options *options;
    const cm_survey *survey; /* which need not be filled until the first file is entered */

    cm_header names; /* as first spelled */
    bool *declared;  /* by column: a table's header has it, whereas XES has standard keys that stay empty */
    cm_dictionary keys; /* by column: its folded name, and how many before it in a file have that name */
    uint32_t *sources;  /* by column: where the file being read has it, or CM_NO_ID */
    cm_buffer payload;
} cm_cargo;

/* Works out the columns from the survey, unless that is done. */
bool cm_cargo_prepare(cm_cargo *cargo, cm_error *err);

cm_annotator cm_cargo_annotator(cm_cargo *cargo);

void cm_cargo_free(cm_cargo *cargo);
