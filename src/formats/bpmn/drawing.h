/* The layout that a BPMN file gives its process. */
#pragma once

#include "formats/bpmn/process.h"

/* The plane that shows the process, with the other pools on it, as an object of:
 *     shapes: [{tag, name, box: [x, y, width, height], label?: box, trigger?, loop?, node?, ...flags}]
 *     lines:  [{tag, name, points: [x, y, x, y, ...], label?: box}]
 * `tag` is the element's own, and `node` is the `shape` of the transitions that stand for it. NULL if some
 * task is not drawn there, if the plane is too large for a page, and on failure. */
json_t *cm_bpmn_drawing(const cm_bpmn *process, cm_error *err);
