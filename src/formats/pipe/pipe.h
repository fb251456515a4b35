/* Logs that come through a pipe. */
#pragma once

#include "formats/copies.h"

/* Collective. Rank 0 reads the pipe to its end, and the entry then stands for a copy. A warning may be
 * appended to `notices`. */
bool cm_pipe_copy(cm_copies *copies, const cm_team *team, const char *scratch, cm_input_entry *entry,
                  cm_words *notices, cm_error *err);
