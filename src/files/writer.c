#include "files/writer.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number.h"

cm_writer cm_writer_open(cm_output *output, const char *name, cm_error *err)
{
    cm_writer writer = {.err = err, .output = output, .descriptor = -1};
    writer.shown_name = cm_format(err, "%s%s%s", output->options->output, name ? "/" : "", name ? name : "");
    char *path = cm_ok(err) ? cm_output_stage(output, name, err) : NULL;
    if (path && (writer.descriptor = open(path, O_WRONLY | O_CLOEXEC)) < 0)
        cm_error_set_system(err, "cannot write %s", writer.shown_name);
    free(path);
    return writer;
}

static void write_out(cm_writer *writer, cm_text text)
{
    if (cm_ok(writer->err))
        cm_file_write(writer->descriptor, writer->shown_name, text.bytes, text.length, writer->written,
                      writer->err);
    writer->written += text.length;
}

void cm_writer_flush(cm_writer *writer)
{
    write_out(writer, cm_buffer_text(&writer->pending));
    writer->pending.length = 0;
}

void cm_writer_put(cm_writer *writer, cm_text text)
{
    cm_writer_flush(writer);
    write_out(writer, text);
}

bool cm_writer_close(cm_writer *writer)
{
    cm_writer_flush(writer);
    if (writer->descriptor >= 0 && close(writer->descriptor) != 0)
        cm_error_set_system(writer->err, "cannot write %s", writer->shown_name);
    cm_buffer_free(&writer->pending);
    free(writer->shown_name);
    return cm_ok(writer->err);
}

void cm_write_count(cm_writer *writer, uint64_t count)
{
    char digits[CM_NUMBER_SIZE];
    cm_write_text(writer, (cm_text){digits, cm_format_count(count, digits)});
}

void cm_write_fraction(cm_writer *writer, double value)
{
    char digits[CM_NUMBER_SIZE];
    cm_write_text(writer, (cm_text){digits, cm_format_fraction(value, digits)});
}
