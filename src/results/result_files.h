/* The parts of cm_write_results, one for each kind of file. */
#pragma once

#include "results/results.h"

bool cm_write_summary(cm_output *output, const cm_findings *findings, double coverage, cm_error *err);
json_t *cm_summary_json(const cm_findings *findings, double coverage); /* a new object, or NULL */
bool cm_write_dfg(cm_output *output, const cm_totals *totals, const cm_observer *observer, cm_error *err);
bool cm_write_results_h5(cm_output *output, const cm_answer *answer, cm_error *err);
