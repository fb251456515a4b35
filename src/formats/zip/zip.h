/* A zip archive, which stands for its members as a folder does for its files. */
#pragma once

#include "formats/entries.h"

bool cm_zip_recognises(cm_text start);

/* Workbooks are zip archives too, which only the directory tells. This hands them on to their format. */
bool cm_zip_examine(cm_input *input, const cm_options *options, cm_error *err);

/* Appends the members that are not hidden and that --member chooses, in the order of a folder's files. They
 * are yet to be examined. */
bool cm_zip_unfold(const cm_input *input, const cm_options *options, cm_entries *members, cm_error *err);
