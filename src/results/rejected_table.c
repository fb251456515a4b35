/* tables/rejected.csv */
#include "base/utf8.h"
#include "formats/csv/writer.h"
#include "results/results.h"

/* A path or a reason may hold bytes that are not UTF-8. */
static void add_any_bytes(cm_writer *table, cm_text text)
{
    cm_buffer clean = {0};
    if (cm_text_is_utf8(text))
        cm_csv_text(table, text);
    else if (cm_append_as_utf8(&clean, text, table->err))
        cm_csv_text(table, cm_buffer_text(&clean));
    cm_buffer_free(&clean);
}

static void add_rejections(cm_writer *table, const cm_findings *findings, cm_error *err)
{
    cm_spool_reader reader = {.spool = findings->rejections};
    for (cm_rejection row; reader.spool && cm_ok(err) && cm_spool_next(&reader, &row, sizeof row, err);) {
        const char *reason = cm_spool_take(&reader, row.reason_length, err);
        add_any_bytes(table, cm_text_of(findings->files->items[row.file]));
        cm_csv_count(table, row.line);
        add_any_bytes(table, reason ? (cm_text){reason, row.reason_length} : cm_text_of(""));
        cm_csv_end_row(table);
    }
    cm_spool_reader_free(&reader);
}

bool cm_write_rejections_of(cm_output *output, const cm_findings *logs, size_t count, cm_error *err)
{
    if (logs->options->on_error != CM_ON_ERROR_SKIP)
        return true;
    cm_writer table = cm_csv_open(output, "tables/rejected.csv", "file,line,reason", err);
    for (size_t i = 0; i < count; i++)
        add_rejections(&table, &logs[i], err);
    return cm_writer_close(&table);
}

bool cm_write_rejections(cm_output *output, const cm_findings *findings, cm_error *err)
{
    return cm_write_rejections_of(output, findings, 1, err);
}
