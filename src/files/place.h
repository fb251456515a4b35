/* Where an output will appear, and whether it may. */
#pragma once

#include "files/output.h"

/* The absolute path of the output, with links resolved, if cm_output_check has nothing against it. Release it
 * with free(). */
char *cm_output_place(const cm_options *options, cm_output_kind kind, cm_error *err);

/* The LOG that is a folder and has a file at `place` as a part, or NULL. */
const char *cm_output_folder_of_logs(const char *place, const cm_options *options);
