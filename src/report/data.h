/* The parts of the page's data. Each adds keys to the open object; page/report.js reads them.
 * Activities and resources keep the ids that they have in the totals, whichever of them are left out. */
#pragma once

#include "analyses/findings.h"
#include "report/json.h"

/* The figures of the whole log, and how it was read. */
void cm_page_overview(cm_page_json *json, const cm_findings *findings);

/* The settings, and what each means. */
void cm_page_settings(cm_page_json *json, const cm_findings *findings);

/* Activities, steps and variants. */
void cm_page_process(cm_page_json *json, const cm_totals *totals);

/* Resources, handovers, and what each resource does. */
void cm_page_people(cm_page_json *json, const cm_totals *totals);
