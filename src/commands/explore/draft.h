/* Runs a batch command for a question. What it writes lies in a private folder on rank 0's scratch, until it
 * is copied into the answer. */
#pragma once

#include "commands/explore/inquiry.h"

/* Zeroed can be freed. */
typedef struct {
    char *folder; /* on rank 0 */
    int lock;
} cm_draft;

/* Collective: turns the inquiry to the command, and runs that with an output of this name. */
bool cm_draft_fill(cm_draft *draft, cm_inquiry *inquiry, cm_command command, const char *name, cm_error *err);

void cm_draft_free(cm_draft *draft);

/* Not collective: appends a file to the body of the answer. */
bool cm_inquiry_send_file(cm_inquiry *inquiry, const char *path, cm_error *err);

/* Collective, after a command has failed: whether that is because nothing is selected. */
bool cm_inquiry_selects_nothing(cm_inquiry *inquiry, const cm_error *failure);

/* Collective: checks the selected cases, if any, and leaves that section in the loan for a report to show.
 * The inquiry is one for mine before and after. */
bool cm_inquiry_add_conformance(cm_inquiry *inquiry, cm_error *err);
