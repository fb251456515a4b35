#include "formats/table.h"

#include "formats/csv/open.h"
#include "formats/event_store/event_store.h"
#include "formats/json_lines/json_lines.h"
#include "formats/parquet/parquet.h"
#include "formats/signature.h"
#include "formats/workbook/workbook.h"
#include "formats/zip/zip.h"

const cm_format_row cm_formats[CM_FORMAT_COUNT] = {
    [CM_FORMAT_CSV] = {"a CSV file", NULL, cm_csv_examine, cm_csv_file_open, .table = true},
    [CM_FORMAT_XES] = {"an XES file", cm_signature_is_xml, NULL, cm_xes_open, .traces = true},
    [CM_FORMAT_STORE] = {"an event store", cm_signature_is_store, cm_event_store_examine,
                         cm_event_store_source, .binary = true, .ordered_cases = true,
                         .opened_by_name = true},
    [CM_FORMAT_PARQUET] = {"a Parquet file", cm_parquet_recognises, cm_parquet_examine, cm_parquet_source,
                           .binary = true, .table = true, .has_rows = true},
    [CM_FORMAT_ZIP] = {"a zip archive", cm_zip_recognises, cm_zip_examine, .binary = true,
                       .unfold = cm_zip_unfold},
    [CM_FORMAT_WORKBOOK] = {"a workbook", NULL, cm_workbook_examine, cm_workbook_open, .binary = true,
                            .table = true, .has_rows = true},
    [CM_FORMAT_JSON_LINES] = {"a JSON Lines file", cm_signature_is_json_object, cm_json_lines_examine,
                              cm_json_lines_open, .table = true},
};

cm_input_format cm_format_recognise(cm_text start, bool binary)
{
    for (cm_input_format format = 0; format < CM_FORMAT_COUNT; format++) {
        const cm_format_row *row = &cm_formats[format];
        if (row->binary == binary && row->recognises && row->recognises(start))
            return format;
    }
    return CM_FORMAT_CSV;
}
