/* How the activities of a log meet the labels of a model. */
#pragma once

#include "model/petri_net.h"

/* Appends a name with each run of blanks and line ends as one blank, and none at its ends. */
bool cm_append_with_single_blanks(cm_buffer *out, cm_text name, cm_error *err);

/* The label that stands for an activity, or CM_NO_ID. A model that was XML has U+FFFD for each character
 * that XML cannot hold, so that spelling serves too. */
uint32_t cm_net_label_of(const cm_net *net, cm_text activity, cm_error *err);
