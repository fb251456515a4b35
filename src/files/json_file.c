#include "files/json_file.h"

static int take_bytes(const char *bytes, size_t size, void *writer)
{
    cm_write_text(writer, (cm_text){bytes, size});
    return 0;
}

void cm_write_json_value(cm_writer *writer, const json_t *value, size_t flags)
{
    /* With more than 15 digits, 0.1 would be written as 0.10000000000000001. */
    if (!value ||
        json_dump_callback(value, take_bytes, writer, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)) != 0)
        cm_error_set(writer->err, CM_FAILED, "out of memory while writing %s", writer->shown_name);
}

bool cm_write_json(cm_output *output, const char *name, json_t *value, cm_error *err)
{
    cm_writer writer = cm_writer_open(output, name, err);
    cm_write_json_value(&writer, value, JSON_INDENT(2));
    cm_write_string(&writer, "\n");
    json_decref(value);
    return cm_writer_close(&writer);
}
