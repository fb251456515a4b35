/* Streams one file of an output. The first failure stays in the error given at opening, after which nothing
 * is written, so only the closing needs a check. */
#pragma once

#include "base/buffer.h"
#include "files/output.h"

typedef struct {
    cm_buffer pending; /* anything may append to it, and then call cm_writer_drain */
    cm_error *err;
    cm_output *output;
    char *shown_name;
    uint64_t written;
    int descriptor;
} cm_writer;

/* `name` is as for cm_output_stage. Always close the writer. */
cm_writer cm_writer_open(cm_output *output, const char *name, cm_error *err);
bool cm_writer_close(cm_writer *writer);

void cm_writer_flush(cm_writer *writer);

/* Writes a large text without copying it. */
void cm_writer_put(cm_writer *writer, cm_text text);

/* Writes the pending bytes once there are enough of them. */
static inline void cm_writer_drain(cm_writer *writer)
{
    if (CM_UNLIKELY(writer->pending.length >= 128 * CM_KIB))
        cm_writer_flush(writer);
}

static inline void cm_write_text(cm_writer *writer, cm_text text)
{
    cm_writer_drain(writer);
    cm_buffer_append(&writer->pending, text.bytes, text.length, writer->err);
}

static inline void cm_write_string(cm_writer *writer, const char *string)
{
    cm_write_text(writer, cm_text_of(string));
}

/* For casemill's own words and numbers. Users' text needs escaping. */
#define cm_write_format(writer, ...) \
    (cm_writer_drain(writer), cm_buffer_print(&(writer)->pending, (writer)->err, __VA_ARGS__))

void cm_write_count(cm_writer *writer, uint64_t count);
void cm_write_fraction(cm_writer *writer, double value);
