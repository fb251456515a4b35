/* The tables of --network. */
#pragma once

#include "analyses/networks.h"
#include "files/output.h"

bool cm_write_network(cm_output *output, cm_network_kind kind, const cm_network *network, cm_error *err);
