/* The verdicts case by case, and by group and period. */
#pragma once

#include "analyses/answer.h"
#include "conform/conformance.h"

/* Collective. Of the tables of cases, groups and periods, those that the answer has gain their columns. Only
 * rank 0's `result` is read. */
bool cm_break_down_verdicts(cm_workspace space, const cm_conformance *result, cm_answer *answer,
                            cm_error *err);
