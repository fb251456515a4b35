/* --rename: a table from the spellings of activities to their names. */
#pragma once

#include "join/lookup.h"
#include "log/numbering.h"

/* Collective: gives every rank the table that the options name, if any. Release it with cm_lookup_free, also
 * after a failure. */
bool cm_renames_load(cm_lookup *renames, cm_workspace space, const cm_options *options, cm_error *err);

/* For padded names. Zeroed if there is no table. */
cm_renamer cm_renames_renamer(cm_lookup *renames);

/* Tells of spellings that are not among the log's activities. Not collective. */
bool cm_renames_remark(const cm_lookup *renames, const cm_dictionary *activities, const cm_observer *observer,
                       cm_error *err);
