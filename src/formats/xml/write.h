/* What the XML formats share. */
#pragma once

#include "files/escape.h"
#include "files/writer.h"

static inline cm_writer cm_xml_open(cm_output *output, const char *name, cm_error *err)
{
    cm_writer file = cm_writer_open(output, name, err);
    cm_write_string(&file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    return file;
}

/* ProM wants UUIDs. These are made from a kind and a number, so that each run writes the same ones. */
#define CM_UUID_FORMAT "00000000-0000-4000-8%03x-%012zx"
