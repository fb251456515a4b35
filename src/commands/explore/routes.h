/* What explore answers to POST /api/NAME. Each route is collective, and leaves its answer in rank 0's
 * inquiry. It may fail on one rank alone after its last collective. The keys of a request are named in
 * quotes. */
#pragma once

#include "commands/explore/inquiry.h"

/* query: the "tables" of mine with these "arguments". See docs/explore.md. */
bool cm_route_query(cm_inquiry *inquiry, cm_error *err);

/* report: the data in report.html. Of variants, people and conformance, only the "parts" are worked out. */
bool cm_route_report(cm_inquiry *inquiry, cm_error *err);

/* cases: the "limit" slowest of the selected cases whose ids hold "find", but an id equal to that first. */
bool cm_route_cases(cm_inquiry *inquiry, cm_error *err);

/* case: the first events of the case with this "id", with all columns. */
bool cm_route_case(cm_inquiry *inquiry, cm_error *err);

/* values: up to "limit" values of a "column" that hold "text", in any letter case. */
bool cm_route_values(cm_inquiry *inquiry, cm_error *err);

/* html, table and events: report.html, the CSV file of a "table", and that of convert. */
bool cm_route_html(cm_inquiry *inquiry, cm_error *err);
bool cm_route_table(cm_inquiry *inquiry, cm_error *err);
bool cm_route_events(cm_inquiry *inquiry, cm_error *err);

/* files: all that a "command" writes, which for convert is Parquet. A line of JSON lists the files and the
 * types of the tables, and their bytes follow. If the request names a "model", that file's bytes follow the
 * request. */
bool cm_route_files(cm_inquiry *inquiry, cm_error *err);
