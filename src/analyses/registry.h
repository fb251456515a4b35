/* All analyses, in the order in which they finish. X(name) stands for cm_analysis_name, in the file of that
 * name. */
#pragma once

#include "analyses/analysis.h"

// clang-format off
#define CM_ANALYSES(X) \
    X(activities) \
    X(resources) \
    X(steps) \
    X(handovers) \
    X(resource_activities) \
    X(times) \
    X(variants) \
    X(rework) \
    X(holidays) \
    X(milestones) \
    X(same_resource) \
    X(groups) \
    X(comparison) \
    X(drivers) \
    X(periods) \
    X(slowest) \
    X(cases) \
    X(memberships) \
    X(working_together) \
    X(subcontracting) \
    X(similar_activities)
// clang-format on

#define CM_DECLARE_ANALYSIS(name) extern const cm_analysis cm_analysis_##name;
CM_ANALYSES(CM_DECLARE_ANALYSIS)
