/* What the parts of the PNML reader share. */
#pragma once

#include "formats/models/readers.h"

typedef enum { CM_PNML_PLACE, CM_PNML_TRANSITION, CM_PNML_REFERENCE, CM_PNML_SUBPROCESS } cm_pnml_kind;

typedef struct {
    cm_pnml_kind kind;
    uint32_t element, index; /* the second is in the net */
} cm_pnml_node;

typedef struct {
    const cm_model_source *source;
    const cm_xml *xml;
    uint32_t top;               /* the <net> */
    cm_dictionary ids, refined; /* the second has those of transitions that a page stands for */
    cm_pnml_node *nodes;        /* by id */
    cm_net *net;
    cm_error *err;
} cm_pnml_reader;

/* What an annotation such as <name> says. Blanks around it count, unless it is set on a line of its own. */
cm_text cm_pnml_content(const cm_pnml_reader *r, uint32_t annotation);
uint32_t cm_pnml_tokens(const cm_pnml_reader *r, uint32_t annotation, uint32_t otherwise);

/* The node that an attribute names, through any references. NULL on failure. */
const cm_pnml_node *cm_pnml_follow(const cm_pnml_reader *r, uint32_t element, const char *attribute);

/* Gives a net that has its arcs, and is not yet sealed, the markings of the options, of the file, or of its
 * shape. */
bool cm_pnml_settle_markings(cm_pnml_reader *r);
