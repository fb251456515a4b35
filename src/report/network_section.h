/* The strongest links of a network, for page/views/networks.js. */
#pragma once

#include "analyses/table.h"

/* Adds them to the report's `sections`, from a table of two resources, a count and a value. */
bool cm_report_add_network(json_t *sections, const char *name, const cm_table *table, cm_error *err);
