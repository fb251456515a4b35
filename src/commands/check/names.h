/* Where a model and a log name their activities differently. */
#pragma once

#include "conform/conformance.h"

/* Tells which activities each of them lacks, and what may bring them together. */
bool cm_remark_on_names(const cm_conformance *result, const cm_observer *observer, cm_error *err);
