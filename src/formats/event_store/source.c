/* The store as a source. Its units and its lines are events, and its columns are those of a
 * converted table. */
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "formats/event_store/format_1.h"
#include "formats/event_store/store.h"
#include "log/exported.h"
#include "time/format.h"

#define LEAST_ROW 64 /* bytes that an event stands for, beside its texts */

/* The events of a batch. */
typedef struct {
    uint64_t first;
    size_t count;
    cm_time starts[CM_BATCH_ROWS], ends[CM_BATCH_ROWS];
    uint32_t activities[CM_BATCH_ROWS], resources[CM_BATCH_ROWS];
    uint64_t first_case;
    uint32_t cases[CM_BATCH_ROWS]; /* counted from that */
} batch;

typedef struct {
    cm_source source;
    cm_event_store *store;
    uint64_t row_size;
    cm_dictionary activities, resources; /* read with the first slice */
    bool *holds_times;
    cm_repeated_ids repeated;
    cm_buffer spelled; /* times and numbers, for a job that wants them as text */
    batch batch;
} reader;

static bool find_cases(cm_event_store *store, batch *b, cm_error *err)
{
    cm_lengths_place place;
    int64_t sizes[CM_BATCH_ROWS];
    if (!cm_lengths_find(&store->case_sizes, b->first, &place, err))
        return false;
    b->first_case = place.index;
    const size_t count = CM_MIN(store->case_sizes.items.count - place.index, b->count);
    if (!cm_lengths_read(&store->case_sizes, place.index, count, sizes, err))
        return false;
    for (uint32_t row = 0, c = 0; row < b->count; b->cases[row++] = c)
        if (b->first + row == place.offset + (uint64_t)sizes[c]) {
            place.offset = b->first + row;
            if (sizes[++c] == 0)
                return cm_event_store_fail_case(store, err);
        }
    return true;
}

static void offer_codes(cm_column_forms *forms, const uint32_t *codes, size_t count,
                        const cm_dictionary *values)
{
    if (!forms->codes)
        return;
    memcpy(forms->codes, codes, count * sizeof *codes);
    forms->dictionary = 1;
    forms->code_count = (uint32_t)values->count;
}

static bool fill_texts(reader *r, size_t index, cm_text *cells, cm_column_forms *forms, cm_error *err)
{
    const batch *b = &r->batch;
    uint32_t codes[CM_BATCH_ROWS] = {0};
    cm_store_column *column = cm_event_store_column(r->store, index, err);
    if (!column ||
        !cm_store_column_cells(column, column->per_case ? b->first_case : b->first,
                               column->per_case ? b->cases[b->count - 1] + 1 : b->count, cells, codes, err))
        return false;
    /* From the last row up, so that no cell is overwritten before it has moved. */
    for (size_t row = b->count; column->per_case && row--;) {
        cells[row] = cells[b->cases[row]];
        codes[row] = codes[b->cases[row]];
    }
    if (column->coded)
        offer_codes(forms, codes, b->count, &column->values);
    return true;
}

static void fill_names(const cm_dictionary *names, const uint32_t *codes, size_t count, cm_text *cells,
                       cm_column_forms *forms)
{
    for (size_t row = 0; row < count; row++)
        cells[row] = cm_dictionary_text(names, codes[row]);
    offer_codes(forms, codes, count, names);
}

static const cm_time *times_of(const batch *b, size_t column)
{
    return column == CM_EXPORT_START ? b->starts : b->ends;
}

/* A time, or the order. */
static cm_text spell(reader *r, size_t column, size_t row)
{
    char *at = r->spelled.bytes + r->spelled.length;
    const size_t length = column >= CM_EXPORT_FURTHER ? cm_format_count(r->batch.first + row + 1, at)
                          : r->source.untimed         ? 0
                                                      : cm_time_format(times_of(&r->batch, column)[row], at);
    r->spelled.length += length;
    return (cm_text){at, length};
}

static bool fill_column(reader *r, size_t column, cm_text *cells, cm_column_forms *forms, cm_error *err)
{
    const batch *b = &r->batch;
    if (column == CM_EXPORT_CASE && r->store->format == 1)
        return cm_repeated_ids_read(&r->repeated, &r->store->ids.texts, b->first, b->count, cells, err);
    if (cm_event_store_has_texts(r->store, column))
        return fill_texts(r, column, cells, forms, err);
    if (column == CM_EXPORT_ACTIVITY)
        fill_names(&r->activities, b->activities, b->count, cells, forms);
    else if (column == CM_EXPORT_RESOURCE)
        fill_names(&r->resources, b->resources, b->count, cells, forms);
    else
        for (size_t row = 0; row < b->count; row++)
            cells[row] = spell(r, column, row);
    return true;
}

static bool fill_batch(reader *r, uint64_t first, uint64_t line, cm_rows *rows, cm_error *err)
{
    batch *b = &r->batch;
    b->first = first;
    b->count = rows->count;
    if (!cm_event_store_read(r->store, first, b->count,
                             (cm_event_arrays){b->starts, b->ends, b->activities, b->resources}, err) ||
        (r->store->format > 1 && !find_cases(r->store, b, err)))
        return false;
    for (size_t row = 0; row < b->count; row++) {
        rows->offsets[row] = (first + row) * r->row_size;
        rows->lines[row] = line + row;
    }
    rows->ascii = rows->traced = false;
    rows->all_whole = true;
    r->spelled.length = 0;
    for (size_t i = 0, used = cm_rows_used_below(rows, r->source.header.count); i < used; i++) {
        const size_t column = rows->used[i];
        cm_column_forms *forms = &rows->forms[column];
        if (forms->times)
            memcpy(forms->times, times_of(b, column), b->count * sizeof *forms->times);
        if (forms->needs_text && !fill_column(r, column, rows->columns[column], forms, err))
            return false;
    }
    return true;
}

static uint64_t event_at_or_after(const reader *r, uint64_t offset)
{
    return CM_MIN(offset / r->row_size + (offset % r->row_size != 0), r->store->events);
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
    cm_event_store_expect(r->store, rows->used_count);
    if (!r->resources.count && !cm_event_store_names(r->store, &r->activities, &r->resources, err))
        return false;
    for (uint64_t first = begin; first < end; first += CM_BATCH_ROWS) {
        rows->count = CM_MIN(end - first, CM_BATCH_ROWS);
        if (!fill_batch(r, first, first - begin, rows, err) || !sink.take(sink.context, rows, err))
            return false;
    }
    return true;
}

static void close_source(cm_source *source)
{
    reader *r = (reader *)source;
    free(r->holds_times);
    cm_event_store_close(r->store);
    cm_dictionary_free(&r->activities);
    cm_dictionary_free(&r->resources);
    cm_buffer_free(&r->repeated.id);
    cm_buffer_free(&r->spelled);
    cm_header_free(&source->header);
    free(r);
}

static bool make_header(reader *r, cm_error *err)
{
    cm_header *header = &r->source.header;
    while (header->count < CM_EXPORT_FURTHER)
        if (!cm_header_add(header, cm_text_of(cm_export_front_name(header->count)), err))
            return false;
    cm_dictionary further = {0};
    cm_texts_list(&r->store->column_names, &further, err);
    for (size_t i = 0; i < further.count && cm_ok(err); i++)
        cm_header_add(header, cm_dictionary_text(&further, i), err);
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

    r->store = cm_event_store_open(input, options, err);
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
static uint64_t text_width(cm_event_store *store, const cm_options *options, cm_error *err)
{
    uint64_t width = store->ids.texts.bytes.count / store->events;
    for (size_t i = 0; cm_options_need_further_columns(options) && i < store->further_count && cm_ok(err);
         i++) {
        const cm_store_column *column = cm_event_store_column(store, CM_EXPORT_FURTHER + i, err);
        width += column ? cm_store_column_width(column) + 1 : 0;
    }
    return width;
}

bool cm_event_store_examine(cm_input *input, const cm_options *options, cm_error *err)
{
    cm_event_store *store = cm_event_store_open(input, options, err);
    if (!store)
        return false;
    uint64_t widest = (UINT64_C(1) << CM_OFFSET_BITS) / store->events;
    uint64_t row_size = LEAST_ROW + text_width(store, options, err);
    input->facts.decoded_size = store->events * CM_CLAMP(row_size, LEAST_ROW, widest);
    cm_event_store_close(store);
    return cm_ok(err);
}
