/* The analyses that one question runs, with their share of the memory. Only cm_panel_finish is collective. */
#pragma once

#include "analyses/registry.h"

#define CM_ANALYSIS_INDEX(name) CM_ANALYSIS_##name,
enum { CM_ANALYSES(CM_ANALYSIS_INDEX) CM_ANALYSIS_COUNT };

typedef struct {
    const cm_analysis *analysis;
    cm_analysis_plan plan;
    void *state;
} cm_panel_member;

/* Zeroed is empty. */
typedef struct {
    cm_panel_member members[CM_ANALYSIS_COUNT]; /* in the order of the registry */
    size_t count;
    cm_measures measures;
} cm_panel;

/* `tables` is as in cm_question. */
bool cm_panel_choose(cm_panel *panel, const cm_options *options, const cm_words *tables, cm_error *err);

/* Adds a table of each analysis that runs only because these options ask for it. */
bool cm_tables_asked_for(const cm_options *options, cm_words *tables, cm_error *err);

bool cm_panel_project(const cm_panel *panel, const cm_options *options, cm_projection *projection,
                      cm_error *err);
unsigned cm_panel_parts(const cm_panel *panel);

/* The plan's memory is that of all together. The panel must not move afterwards. Close it also after a
 * failure. */
bool cm_panel_open(cm_panel *panel, const cm_analysis_plan *plan, cm_error *err);
bool cm_panel_add(cm_panel *panel, const cm_block *block, cm_error *err);
bool cm_panel_finish(cm_panel *panel, cm_answer *answer, cm_error *err);
void cm_panel_close(cm_panel *panel);
