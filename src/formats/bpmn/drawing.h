/* The layout that a BPMN file gives its process. */
#pragma once

#include "formats/bpmn/process.h"

/* The plane that shows the process, with the other pools on it, as page/graph/drawing.js reads it. The
 * `shape` of each visible transition of its net becomes an index of the drawing's `shapes`. NULL if some task
 * is not drawn there, if the plane is too large for a page, and on failure. */
json_t *cm_bpmn_drawing(const cm_bpmn *process, cm_net *net, cm_error *err);
