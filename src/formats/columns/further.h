/* The columns that `convert` carries beside an event's own five: those that --keep names, or else
 * all others. */
#pragma once

#include "base/dictionary.h"
#include "exchange/team.h"
#include "formats/columns/layout.h"

/* One file's, as indices into its header. Zeroed is empty. Release `columns` with free(). */
typedef struct {
    uint32_t *columns;
    size_t count, capacity;
} cm_further;

bool cm_further_find(cm_further *further, const cm_layout *layout, const cm_options *options, cm_error *err);

/* The name under which a column is carried. One that has none is named by its position, in `room`. */
cm_text cm_further_name(const cm_layout *layout, uint32_t column, char room[24]);

/* Adds a file's list of names to `lists`: a byte that tells whether the file is XES, then each
 * name, counted. */
bool cm_further_note(cm_dictionary *lists, const cm_layout *layout, const cm_options *options, cm_error *err);

/* Collective: gives every rank the lists of all, in rank order. */
bool cm_further_share(cm_dictionary *lists, const cm_team *team, cm_error *err);
