#include "base/number.h"
#include "convert/text_file.h"
#include "formats/csv/writer.h"
#include "log/exported.h"
#include "time/format.h"

/* Even under --raw-text, a text that looks guarded needs a guard, or reading would take its own ' away. */
static void put_field(cm_text_file *out, cm_text text)
{
    bool raw = out->export->plan.options->raw_text && !(text.length && text.bytes[0] == '\'');
    cm_csv_append_field(&out->text, text, raw ? CM_GUARD_NOTHING : CM_GUARD_REVERSIBLY,
                        &out->file.guarded_cells, out->err);
    cm_text_file_put(out, ",");
}

static void put_time(cm_text_file *out, cm_time time)
{
    char text[CM_ISO_TIME_SIZE];
    if (out->export->plan.timed)
        cm_buffer_append(&out->text, text, cm_time_format(time, text), out->err);
    cm_text_file_put(out, ",");
}

static void put_header(cm_text_file *out)
{
    cm_text_file_put(out, CM_EXPORT_FRONT ",");
    for (size_t column = 0; column < out->export->columns.count; column++)
        put_field(out, cm_dictionary_text(&out->export->columns, column));
    cm_text_file_put(out, CM_EXPORT_ORDER "\n");
}

static void put_row(cm_text_file *out, const cm_export_row *row)
{
    char place[CM_NUMBER_SIZE];
    put_field(out, row->id);
    put_field(out, row->activity);
    put_time(out, row->event.start);
    put_time(out, row->event.end);
    put_field(out, row->resource);
    for (size_t column = 0, filled = 0; column < out->export->columns.count; column++)
        if (filled < row->cell_count && row->cells[filled].column == column)
            put_field(out, row->cells[filled++].text);
        else
            cm_text_file_put(out, ",");
    cm_buffer_append(&out->text, place, cm_format_count(row->place, place), out->err);
    cm_text_file_put(out, "\n");
}

bool cm_export_csv(cm_export *export, cm_error *err)
{
    return cm_export_text(export, (cm_text_format){put_header, put_row, ""}, err);
}
