/* The results of `mine`, written by rank 0. */
#pragma once

#include "analyses/findings.h"
#include "exchange/metrics.h"
#include "files/output.h"

#define CM_RESULTS_FORMAT_VERSION 1

/* summary.json, results.h5, the tables that come from the totals, and the dependency, handover and
 * directly-follows graphs. It includes cm_write_rejections. */
bool cm_write_results(cm_output *output, const cm_findings *findings, const cm_observer *observer,
                      cm_error *err);

/* tables/rejected.csv, under --on-error skip. It reads only `options`, `files` and `rejections`. */
bool cm_write_rejections(cm_output *output, const cm_findings *findings, cm_error *err);
bool cm_write_rejections_of(cm_output *output, const cm_findings *logs, size_t count, cm_error *err);

/* metrics.json */
bool cm_write_metrics(cm_output *output, const cm_metrics *metrics, const cm_options *options, cm_error *err);

/* Appends the lines that `mine` ends with, and a NUL that the length does not count. */
bool cm_closing_summary(const cm_findings *findings, cm_buffer *text, cm_error *err);
