/* The `mine` command that reads a log as `inspect` did, ready to paste into a shell. */
#pragma once

#include "formats/columns/layout.h"

/* Appends an option for each column that was guessed, so that the user can see and change it. A role that is
 * unsettled gets the word COL. */
bool cm_mine_line_guesses(const cm_layout *layout, cm_buffer *guesses, cm_error *err);

/* The whole line: the inputs, the options that were given, and such guesses. */
bool cm_mine_line(const cm_options *options, cm_text guesses, cm_buffer *line, cm_error *err);
