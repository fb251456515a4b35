/* The page's section for page/views/fitness.js: how well each group and each period fits the model. */
#pragma once

#include "analyses/answer.h"

/* On rank 0, once the tables have their verdicts. */
bool cm_report_add_fitness(cm_answer *answer, cm_error *err);
