/* The results of `check`, written by rank 0. */
#pragma once

#include "conform/conformance.h"
#include "files/output.h"

/* conformance.json, tables/deviations.csv and tables/alignments.csv */
bool cm_write_conformance(cm_output *output, const cm_conformance *result, cm_error *err);

/* Appends the lines that `check` adds to its closing summary, and a NUL that the length does not count. */
bool cm_conformance_summary(const cm_conformance *result, cm_buffer *text, cm_error *err);
