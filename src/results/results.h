/* The results of `mine`. Rank 0 holds the output, and makes all calls that are not collective. */
#pragma once

#include "analyses/answer.h"
#include "exchange/metrics.h"
#include "files/output.h"

#define CM_RESULTS_FORMAT_VERSION 1

/* Collective, and may be entered with an error: every table of the answer, as tables/NAME.csv. */
bool cm_write_tables(cm_output *output, cm_answer *answer, cm_error *err);

/* summary.json, results.h5, and the dependency, handover and directly-follows graphs. It includes
 * cm_write_rejections. */
bool cm_write_results(cm_output *output, const cm_answer *answer, const cm_observer *observer, cm_error *err);

/* tables/rejected.csv, under --on-error skip. It reads only `options`, `files` and `rejections`. */
bool cm_write_rejections(cm_output *output, const cm_findings *findings, cm_error *err);
bool cm_write_rejections_of(cm_output *output, const cm_findings *logs, size_t count, cm_error *err);

/* metrics.json */
bool cm_write_metrics(cm_output *output, const cm_metrics *metrics, const cm_options *options, cm_error *err);

/* Appends the lines that `mine` ends with, and a NUL that the length does not count. */
bool cm_closing_summary(const cm_answer *answer, cm_buffer *text, cm_error *err);
