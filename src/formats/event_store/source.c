/* The store as a source. Its units and its lines are events, and its columns are those of a
 * converted table. */
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "formats/event_store/store.h"
#include "log/exported.h"
#include "time/format.h"

#define USUAL_WINDOW (128 * CM_KIB) /* what an array takes with a whole chunk */
#define LEAST_ROW 64                /* bytes that an event stands for, beside its texts */

typedef struct {
    cm_source source;
    const cm_options *options;
    cm_event_store *store;
    uint64_t row_size;
    cm_dictionary activities, resources; /* read with the first slice */
    cm_texts *further;                   /* each is opened when it is first in use */
    size_t further_count;
    bool *holds_times;

    cm_buffer id;      /* of the event before `next` */
    uint64_t next;     /* after the last batch */
    cm_buffer spelled; /* times and numbers, for a job that wants them as text */
    cm_event events[CM_BATCH_ROWS];
} reader;

static bool keep_id(reader *r, cm_text id, cm_error *err)
{
    r->id.length = 0;
    return cm_buffer_append(&r->id, id.bytes, id.length, err);
}

static bool seek(reader *r, uint64_t first, cm_error *err)
{
    cm_texts *ids = &r->store->ids;
    cm_text id;
    bool found =
        (first == r->next && first) || (cm_texts_find_filled(ids, &first, err) &&
                                        cm_texts_read(ids, first, 1, &id, err) && keep_id(r, id, err));
    r->next = 0;
    return found;
}

static bool fill_ids(reader *r, uint64_t first, size_t count, cm_text *cells, cm_error *err)
{
    if (!seek(r, first, err) || !cm_texts_read(&r->store->ids, first, count, cells, err))
        return false;
    for (size_t row = 0; row < count; row++)
        if (cells[row].length == 0)
            cells[row] = row ? cells[row - 1] : cm_buffer_text(&r->id);
    return true;
}

static cm_text spell(reader *r, size_t column, uint64_t first, size_t row)
{
    char *at = r->spelled.bytes + r->spelled.length;
    const cm_event *event = &r->events[row];
    size_t length = column >= CM_EXPORT_FURTHER ? cm_format_count(first + row + 1, at)
                    : r->source.untimed
                        ? 0
                        : cm_time_format(column == CM_EXPORT_START ? event->start : event->end, at);
    r->spelled.length += length;
    return (cm_text){at, length};
}

static bool fill_further(reader *r, size_t further, uint64_t first, size_t count, cm_text *cells,
                         cm_error *err)
{
    cm_texts *texts = &r->further[further];
    if (!texts->lengths.file && !cm_event_store_column(r->store, further, texts, err)) {
        cm_texts_close(texts);
        return false;
    }
    return cm_texts_read(texts, first, count, cells, err);
}

static bool fill_column(reader *r, size_t column, uint64_t first, size_t count, cm_text *cells, cm_error *err)
{
    if (column == CM_EXPORT_CASE)
        return fill_ids(r, first, count, cells, err);
    if (column >= CM_EXPORT_FURTHER && column - CM_EXPORT_FURTHER < r->further_count)
        return fill_further(r, column - CM_EXPORT_FURTHER, first, count, cells, err);
    for (size_t row = 0; row < count; row++)
        cells[row] =
            column == CM_EXPORT_ACTIVITY   ? cm_dictionary_text(&r->activities, r->events[row].activity)
            : column == CM_EXPORT_RESOURCE ? cm_dictionary_text(&r->resources, r->events[row].resource)
                                           : spell(r, column, first, row);
    return true;
}

static bool fill_batch(reader *r, uint64_t first, uint64_t line, cm_rows *rows, cm_error *err)
{
    if (!cm_event_store_read(r->store, first, rows->count, r->events, err))
        return false;
    for (size_t row = 0; row < rows->count; row++) {
        rows->offsets[row] = (first + row) * r->row_size;
        rows->lines[row] = line + row;
    }
    rows->ascii = rows->traced = false;
    rows->all_whole = true;
    r->spelled.length = 0;
    for (size_t i = 0, used = cm_rows_used_below(rows, r->source.header.count); i < used; i++) {
        const size_t column = rows->used[i];
        const cm_column_forms *forms = &rows->forms[column];
        for (size_t row = 0; forms->times && row < rows->count; row++)
            forms->times[row] = column == CM_EXPORT_START ? r->events[row].start : r->events[row].end;
        if (forms->needs_text && !fill_column(r, column, first, rows->count, rows->columns[column], err))
            return false;
    }
    return true;
}

/* The sink may change the batch, but the bytes of its last id stay. */
static bool pass_batch(reader *r, uint64_t next, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    const cm_text *ids = rows->columns[CM_EXPORT_CASE];
    cm_text last = ids ? ids[rows->count - 1] : cm_buffer_text(&r->id);
    if (!sink.take(sink.context, rows, err) || (last.bytes != r->id.bytes && !keep_id(r, last, err)))
        return false;
    r->next = ids ? next : 0;
    return true;
}

static uint64_t event_at_or_after(const reader *r, uint64_t offset)
{
    return CM_MIN(offset / r->row_size + (offset % r->row_size != 0), r->store->events);
}

/* What each array may keep. A column has two. */
static size_t window_for(const cm_options *options, size_t columns)
{
    const uint64_t window =
        (options->memory ? 12 * CM_MIB + options->memory / 8 : CM_GIB) / (2 * columns + 1);
    return window < USUAL_WINDOW ? CM_MAX(window, CM_KIB) : 0;
}

static bool read_slice(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    reader *r = (reader *)source;
    uint64_t begin = event_at_or_after(r, slice->begin),
             end = CM_MAX(begin, event_at_or_after(r, slice->limit));
    slice->begin = begin * r->row_size;
    slice->end = end * r->row_size;
    slice->lines = end - begin;
    slice->at_end = end == r->store->events;
    r->store->file.window = window_for(r->options, rows->used_count);
    if (!r->resources.count && !cm_event_store_names(r->store, &r->activities, &r->resources, err))
        return false;
    for (uint64_t first = begin; first < end; first += CM_BATCH_ROWS) {
        rows->count = CM_MIN(end - first, CM_BATCH_ROWS);
        if (!fill_batch(r, first, first - begin, rows, err) ||
            !pass_batch(r, first + rows->count, rows, sink, err))
            return false;
    }
    return true;
}

static void close_source(cm_source *source)
{
    reader *r = (reader *)source;
    for (size_t i = 0; r->further && i < r->further_count; i++)
        cm_texts_close(&r->further[i]);
    free(r->further);
    free(r->holds_times);
    cm_event_store_close(r->store);
    cm_dictionary_free(&r->activities);
    cm_dictionary_free(&r->resources);
    cm_buffer_free(&r->id);
    cm_buffer_free(&r->spelled);
    cm_header_free(&source->header);
    free(r);
}

static bool make_header(reader *r, cm_error *err)
{
    cm_header *header = &r->source.header;
    for (const char *name = CM_EXPORT_FRONT, *end; header->count < CM_EXPORT_FURTHER; name = end + 1) {
        end = strchrnul(name, ',');
        if (!cm_header_add(header, (cm_text){name, (size_t)(end - name)}, err))
            return false;
    }
    cm_dictionary further = {0};
    cm_event_store_list(&r->store->columns, &further, err);
    for (size_t i = 0; i < further.count && cm_ok(err); i++)
        cm_header_add(header, cm_dictionary_text(&further, i), err);
    r->further_count = further.count;
    r->further = cm_allocate(further.count, sizeof *r->further, err);
    cm_dictionary_free(&further);
    if ((r->source.holds_times = r->holds_times =
             cm_allocate(header->count + 1, sizeof *r->holds_times, err)))
        r->holds_times[CM_EXPORT_START] = r->holds_times[CM_EXPORT_END] = r->store->time_unit != 0;
    return cm_ok(err) && cm_header_add(header, cm_text_of(CM_EXPORT_ORDER), err);
}

cm_source *cm_event_store_source(const cm_input *input, const cm_options *options, const cm_words *wanted,
                                 cm_error *err)
{
    (void)wanted;
    reader *r = cm_allocate(1, sizeof *r, err);
    if (!r)
        return NULL;
    cm_source *source = &r->source;
    *source = (cm_source){.input = *input, .read = read_slice, .close = close_source};
    r->options = options;
    r->store = cm_event_store_open(input->path, options, err);
    if (r->store && (r->row_size = input->facts.decoded_size / r->store->events) < LEAST_ROW)
        cm_error_set(err, CM_FAILED, "%s changed while it was being read", input->path);
    /* Three columns are spelled: start, end and order. */
    if (!cm_ok(err) || !make_header(r, err) ||
        !cm_buffer_reserve(&r->spelled, 3 * CM_NUMBER_SIZE * (size_t)CM_BATCH_ROWS, err)) {
        close_source(source);
        return NULL;
    }
    source->untimed = r->store->time_unit == 0;
    source->needs_no_order = !r->store->ties_reordered;
    snprintf(source->dialect, sizeof source->dialect, "event store%s",
             source->untimed ? ", with no times" : "");
    return source;
}

/* The further columns count only for a job that reads them all. */
static uint64_t text_bytes(cm_event_store *store, const cm_options *options, cm_error *err)
{
    uint64_t bytes = store->ids.bytes.count;
    for (size_t column = 0;
         cm_options_need_further_columns(options) && column < store->columns.lengths.count && cm_ok(err);
         column++) {
        cm_texts texts;
        if (cm_event_store_column(store, column, &texts, err))
            bytes += texts.bytes.count + store->events;
        cm_texts_close(&texts);
    }
    return bytes;
}

bool cm_event_store_examine(cm_input *input, const cm_options *options, cm_error *err)
{
    cm_event_store *store = cm_event_store_open(input->path, options, err);
    if (!store)
        return false;
    uint64_t widest = (UINT64_C(1) << CM_OFFSET_BITS) / store->events;
    uint64_t row_size = LEAST_ROW + text_bytes(store, options, err) / store->events;
    input->facts.decoded_size = store->events * CM_CLAMP(row_size, LEAST_ROW, widest);
    cm_event_store_close(store);
    return cm_ok(err);
}
