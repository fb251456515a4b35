/* Rows of results, as JSON that is written while they are read. */
#pragma once

#include "analyses/table.h"
#include "report/json.h"

/* Adds the key "columns". */
void cm_json_write_columns(cm_page_json *json, const cm_field *fields, size_t count);

/* The totals may be NULL if the value is no id. A variant is a text, as in a CSV file. */
void cm_json_write_value(cm_page_json *json, const cm_totals *totals, cm_field_type type,
                         const cm_value *value);

/* An array of a value for each field. */
void cm_json_write_row(cm_page_json *json, const cm_totals *totals, const cm_field *fields,
                       const cm_value *row, size_t count);
