/* The formats of models. Each gets a document whose root is its own, and a zeroed result. */
#pragma once

#include "formats/xml/tree.h"
#include "model/process_tree.h"

bool cm_read_pnml(const cm_xml *xml, const cm_observer *observer, cm_net *net, cm_error *err);
bool cm_read_ptml(const cm_xml *xml, cm_tree *tree, cm_error *err);
