/* JSON Lines: an object on each line, whose keys are the columns. These are its entries in the table of
 * formats. */
#pragma once

#include "formats/source.h"

/* Refuses other JSON, and notes the keys in the input's details. */
bool cm_json_lines_examine(cm_input *input, const cm_options *options, cm_error *err);

cm_source *cm_json_lines_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                              cm_error *err);
