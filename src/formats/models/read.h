/* Reads a PNML or PTML model, ours or another tool's. */
#pragma once

#include "model/petri_net.h"

#define CM_MAX_MODEL_BYTES (64 * CM_MIB)

/* The file's bytes, unpacked if it is gzipped. */
bool cm_read_model_file(const char *path, cm_buffer *bytes, cm_error *err);

/* The content tells the format, and a tree becomes its net. What had to be guessed is told to the observer.
 * `name` is what messages call the file. Free `net` even on failure. */
bool cm_parse_model(cm_text bytes, const char *name, const cm_observer *observer, cm_net *net, cm_error *err);
