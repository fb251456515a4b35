/* Reads a BPMN, PNML or PTML model, ours or another tool's. */
#pragma once

#include <jansson.h>

#include "model/petri_net.h"
#include "options/options.h"

#define CM_MAX_MODEL_BYTES (64 * CM_MIB)

/* Zeroed is empty. */
typedef struct {
    cm_net net;
    json_t *drawing; /* the layout of a BPMN file (see formats/bpmn/drawing.h), or NULL */
} cm_model;

/* The file's bytes, unpacked if it is gzipped. */
bool cm_read_model_file(const char *path, cm_buffer *bytes, cm_error *err);

/* The content tells the format, and each becomes a net. Of the options it reads --model, as what messages
 * call the file, --process, --silent, --initial and --final. What had to be guessed is told to the observer.
 * Free `model` even on failure. */
bool cm_parse_model(cm_text bytes, const cm_options *options, const cm_observer *observer, cm_model *model,
                    cm_error *err);

void cm_model_free(cm_model *model);
