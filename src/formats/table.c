#include "formats/table.h"

#include "formats/csv/open.h"
#include "formats/event_store/event_store.h"
#include "formats/parquet/parquet.h"
#include "formats/signature.h"

const cm_format_row cm_formats[CM_FORMAT_COUNT] = {
    [CM_FORMAT_CSV] = {"a CSV file", NULL, cm_csv_examine, cm_csv_file_open, .table = true},
    [CM_FORMAT_XES] = {"an XES file", cm_signature_is_xml, NULL, cm_xes_open, .traces = true},
    [CM_FORMAT_STORE] = {"an event store", cm_signature_is_store, cm_event_store_examine,
                         cm_event_store_source, .binary = true, .ordered_cases = true},
    [CM_FORMAT_PARQUET] = {"a Parquet file", cm_parquet_recognises, cm_parquet_examine, cm_parquet_source,
                           .binary = true, .table = true},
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
