/* report.html: one offline page that holds a mined log and the code to explore it. */
#pragma once

#include "analyses/findings.h"
#include "report/json.h"

/* False in a build that was made without the page's libraries. */
bool cm_report_available(void);

/* Why there is no report and how to get one, as a notice for the user. */
#define CM_REPORT_UNAVAILABLE                                                                     \
    "there is no report.html, because this casemill was built without the page's libraries; run " \
    "scripts/fetch-page-libraries.sh and build again, or build from a source package (see docs/report.md)"

/* Appends the whole page to `page`, and fails if no report is available. Not collective.
 *
 * `sections` is borrowed and may be NULL. It is an object of further data by name, which the page's views
 * find in `report.sections`; a view that needs a section is shown only if it is there. The caller keeps
 * them small: 3 MB together. */
bool cm_report_render(const cm_findings *findings, json_t *sections, cm_buffer *page, cm_error *err);

/* For explore, apart: the page without data, and the keys of that data, which go into an open object. */
cm_text cm_report_blank(void);
void cm_report_data(cm_page_json *json, const cm_findings *findings, json_t *sections);

/* Takes over `section`, and fails if that is NULL. */
bool cm_report_add_section(json_t *sections, const char *name, json_t *section, cm_error *err);
