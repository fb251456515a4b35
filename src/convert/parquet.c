/* Parquet. Its row groups must not end where a rank's rows do, or the bytes would depend on the ranks. So the
 * rows wait as records, and a group is those that start in one block of all ranks' records. */
#include <stdlib.h>

#include "base/varint.h"
#include "convert/rows.h"
#include "exchange/blocks.h"
#include "formats/parquet/writer.h"
#include "log/exported.h"

/* A rank holds one group at a time, beside its budget. */
#define GROUP_BYTES (6 * CM_MIB)
#define PIECE (128 * CM_KIB)

/* Each cell that is not empty follows, as its column and its text. */
typedef struct {
    uint64_t length; /* of the rest */
    cm_time start, end;
    uint64_t place;
} record_head;

static size_t order_column(const cm_export *export)
{
    return CM_EXPORT_FURTHER + export->columns.count;
}

static cm_parquet_heading *make_headings(const cm_export *export, cm_error *err)
{
    cm_parquet_heading *headings = cm_allocate(order_column(export) + 1, sizeof *headings, err);
    if (!headings)
        return NULL;
    for (size_t column = 0; column < order_column(export); column++) {
        headings[column].name = column < CM_EXPORT_FURTHER
                                    ? cm_text_of(cm_export_front_name(column))
                                    : cm_dictionary_text(&export->columns, column - CM_EXPORT_FURTHER);
        headings[column].kind =
            column == CM_EXPORT_START || column == CM_EXPORT_END ? CM_HOLDS_TIMESTAMP : CM_HOLDS_STRING;
    }
    headings[order_column(export)] = (cm_parquet_heading){cm_text_of(CM_EXPORT_ORDER), CM_HOLDS_INTEGER};
    return headings;
}

static void add_cell(cm_buffer *records, size_t column, cm_text cell, cm_error *err)
{
    if (cell.length && cm_varint_append(records, column, err))
        cm_counted_append(records, cell, err);
}

static void add_record(const cm_export_row *row, cm_buffer *records, cm_error *err)
{
    const size_t begin = records->length;
    const record_head head = {0, row->event.start, row->event.end, row->place};
    if (!cm_buffer_append(records, &head, sizeof head, err))
        return;
    add_cell(records, CM_EXPORT_CASE, row->id, err);
    add_cell(records, CM_EXPORT_ACTIVITY, row->activity, err);
    add_cell(records, CM_EXPORT_RESOURCE, row->resource, err);
    for (size_t i = 0; i < row->cell_count; i++)
        add_cell(records, CM_EXPORT_FURTHER + row->cells[i].column, row->cells[i].text, err);
    cm_store64(records->bytes + begin, records->length - begin - sizeof head.length);
}

static void collect_records(cm_export *export, cm_buckets *waiting, cm_error *err)
{
    cm_buffer records = {0};
    cm_export_row row = {0};
    for (bool more = true; more;) {
        while (records.length < PIECE && (more = cm_export_next_row(export, &row, err)))
            add_record(&row, &records, err);
        if (cm_ok(err))
            cm_buckets_append(waiting, 0, cm_buffer_text(&records), err);
        records.length = 0;
    }
    cm_buffer_free(&records);
}

/* Returns the next record. */
static const char *put_row(const cm_export *export, const char *record, cm_parquet_writer *writer,
                           cm_error *err)
{
    record_head head;
    memcpy(&head, record, sizeof head);
    const char *end = record + sizeof head.length + head.length;
    if (export->plan.timed) {
        cm_parquet_put_number(writer, CM_EXPORT_START, head.start, err);
        cm_parquet_put_number(writer, CM_EXPORT_END, head.end, err);
    }
    cm_parquet_put_number(writer, order_column(export), (int64_t)head.place, err);
    for (const char *at = record + sizeof head; at < end;) {
        const size_t column = cm_varint_take(&at);
        cm_parquet_put_text(writer, column, cm_counted_take(&at), err);
    }
    writer->row++;
    return end;
}

static void put_groups(const cm_export *export, const cm_buckets *waiting, cm_parquet_writer *writer,
                       cm_error *err)
{
    cm_blocks blocks;
    cm_blocks_open_records(&blocks, export->plan.space.team, waiting, 0, GROUP_BYTES, err);
    while (cm_ok(err) && blocks.offset < blocks.end) {
        const uint64_t room = GROUP_BYTES - blocks.offset % GROUP_BYTES;
        const cm_text records = cm_blocks_next(&blocks, CM_MIN(room, PIECE), err);
        for (const char *at = records.bytes; cm_ok(err) && at < records.bytes + records.length;)
            at = put_row(export, at, writer, err);
        if (records.length >= room)
            cm_parquet_end_group(writer, err);
    }
    cm_blocks_free(&blocks);
}

bool cm_export_parquet(cm_export *export, cm_error *err)
{
    cm_workspace space = cm_export_space(export);
    cm_parquet_heading *headings = make_headings(export, err);
    cm_buckets *waiting = cm_buckets_new(1, 1, space.scratch, space.memory, err);
    cm_parquet_writer writer;
    if (cm_parquet_writer_open(&writer, space, export->plan.options, headings, order_column(export) + 1,
                               err)) {
        collect_records(export, waiting, err);
        put_groups(export, waiting, &writer, err);
    }
    cm_buckets_free(waiting);
    bool written = cm_parquet_writer_close(&writer, export->plan.observer, err);
    export->size = writer.file.size;
    free(headings);
    return written;
}
