/* What would not stop a run, but may well make its result wrong. */
#pragma once

#include <jansson.h>

#include "formats/columns/layout.h"

/* Appends a message for each column that plays no part, but by the first rows seems meant to. */
void cm_hint_at_unused_columns(cm_source *source, const cm_layout *layout, json_t *hints, cm_error *err);

/* Such as 4.5E+11, which a spreadsheet makes of many different long numbers. */
bool cm_id_looks_rounded(cm_text id);
#define CM_ROUNDED_ID_HINT " is a case id that a spreadsheet may have rounded, which merges cases"

/* Warns of both kinds, by a file's first rows. Fails if its case ids are lists of objects. */
void cm_warn_of_first_rows(cm_source *source, const cm_layout *layout, const cm_observer *observer,
                           cm_error *err);
