/* All that a job says goes through here, so that no file's name or content can command a terminal. */
#pragma once

#include <stdio.h>

/* Prints the text with escapes for bytes that are not UTF-8, and for control characters but tab and line
 * feed. JSON stays valid. */
void cm_print_safely(FILE *stream, const char *text);

/* Prints "casemill: ", the prefix and the text as a line of standard error. */
void cm_print_message(const char *prefix, const char *text);
