/* Parts a sublog along a cut. Where noise was filtered, traces may not fit the cut and lose events. */
#pragma once

#include "discover/cuts.h"
#include "discover/sublog.h"

/* Fills one zeroed sublog for each group of the cut. Free them even on failure. */
bool cm_split_log(const cm_sublog *log, const cm_cut *cut, cm_sublog *parts, cm_error *err);
