/* The strongest links of a network, for page/views/networks.js. */
#pragma once

#include <jansson.h>

#include "analyses/networks.h"

/* Adds them to the report's `sections`. */
bool cm_report_add_network(json_t *sections, cm_network_kind kind, const cm_network *network, cm_error *err);
