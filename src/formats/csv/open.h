/* CSV's entries in the table of formats. */
#pragma once

#include "formats/source.h"

bool cm_csv_examine(cm_input *input, const cm_options *options, cm_error *err);
cm_source *cm_csv_file_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                            cm_error *err);
