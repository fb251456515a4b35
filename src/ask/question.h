/* Asks a loaded log one question: one pass over the selected cases, which all analyses share. */
#pragma once

#include "analyses/answer.h"
#include "select/selection.h"

/* The same on every rank, and all borrowed. */
typedef struct {
    const cm_options *options;
    const cm_words *tables; /* only the analyses that these need run; NULL for all that the options ask for */
    uint64_t variants;      /* how many of the most frequent the totals are to have */

    cm_block_sink sink; /* if set, it sees the selected blocks too, each on the rank that owns it */
    unsigned parts;     /* that the sink needs */

    bool is_last; /* the log gives its memory to the analyses once it is scanned, and cannot be asked again */
    bool may_be_empty; /* a selection of nothing is no error */
} cm_question;

/* Collective. The selection must have met the log. Every rank's totals get the numbers of events and cases.
 * Release the zeroed answer with cm_answer_free, also after a failure, and before the selection and the log.
 */
bool cm_ask(cm_log *log, cm_selection *selection, const cm_question *question, cm_answer *answer,
            cm_error *err);

/* One load and one question, fused: each block is counted while it is in the cache. Zeroed is empty. */
typedef struct {
    cm_selection selection;
    cm_log log;
    cm_answer answer;
} cm_mined;

/* Collective: reads the job's inputs, and asks them. It must not move afterwards. Release it with
 * cm_mined_free, also after a failure. */
bool cm_mine(cm_job *job, const cm_question *question, cm_mined *mined, cm_error *err);
void cm_mined_free(cm_mined *mined);
