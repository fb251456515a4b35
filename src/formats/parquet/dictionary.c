#include "formats/parquet/dictionary.h"

static bool make_room(cm_parquet_dictionary *d, cm_parquet_file *file, const cm_column_forms *forms,
                      cm_error *err)
{
    const uint64_t entries = (uint64_t)d->count + 1;
    d->spelled.length = 0;
    if ((forms->needs_text && !cm_parquet_reserve(file, &d->cell_room, entries * sizeof *d->cells, err)) ||
        (forms->times && !cm_parquet_reserve(file, &d->time_room, entries * sizeof *d->times, err)))
        return false;
    if ((d->cells = forms->needs_text ? (void *)d->cell_room.bytes : NULL))
        d->cells[d->count] = cm_empty_cell();
    if ((d->times = forms->times ? (void *)d->time_room.bytes : NULL))
        d->times[d->count] = CM_NO_TIME;
    return true;
}

static bool keep_spelled(cm_parquet_dictionary *d, cm_parquet_file *file, const cm_text *cells, size_t count,
                         cm_error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!cm_parquet_reserve(file, &d->spelled, cells[i].length, err) ||
            !cm_buffer_append(&d->spelled, cells[i].bytes, cells[i].length, err))
            return false;
    return true;
}

/* The spelled texts have their places only once they no longer move. */
static void point_at_spelled(cm_parquet_dictionary *d)
{
    const char *at = d->spelled.bytes;
    for (size_t code = 0; code < d->count; at += d->cells[code++].length)
        d->cells[code].bytes = at;
}

static bool decode_entries(cm_parquet_dictionary *d, cm_parquet_file *file, const cm_parquet_field *field,
                           cm_error *err)
{
    const bool spelled = d->cells && field->kind != CM_HOLDS_STRING;
    cm_parquet_values_start(&d->decoder.values, file, field, CM_ENCODING_PLAIN, cm_buffer_text(&d->page));
    d->longest = 0;
    for (size_t first = 0, step; first < d->count; first += step) {
        step = CM_MIN(d->count - first, CM_BATCH_ROWS);
        if (!cm_parquet_decode(&d->decoder, step, d->cells ? d->cells + first : NULL,
                               d->times ? d->times + first : NULL, err) ||
            (spelled && !keep_spelled(d, file, d->cells + first, step, err)))
            return false;
        d->longest = CM_MAX(d->longest, cm_parquet_decoder_longest(&d->decoder));
    }
    if (spelled)
        point_at_spelled(d);
    d->ascii = !d->cells || cm_text_is_ascii(cm_buffer_text(spelled ? &d->spelled : &d->page));
    return true;
}

bool cm_parquet_dictionary_load(cm_parquet_dictionary *d, cm_parquet_place place, const cm_parquet_page *page,
                                const cm_column_forms *forms, cm_error *err)
{
    if (!cm_parquet_page_load(place, page, &d->page, err))
        return false;
    d->count = page->values;
    const bool plain = page->encoding == CM_ENCODING_PLAIN || page->encoding == CM_ENCODING_PLAIN_DICTIONARY;
    return (plain && d->count / 8 <= d->page.length && make_room(d, place.file, forms, err) &&
            decode_entries(d, place.file, &place.file->schema.fields[place.column], err)) ||
           cm_parquet_fail_damaged(place, "its dictionary cannot be read", err);
}

void cm_parquet_dictionary_free(cm_parquet_dictionary *d)
{
    cm_parquet_decoder_free(&d->decoder);
    cm_buffer_free(&d->page);
    cm_buffer_free(&d->spelled);
    cm_buffer_free(&d->cell_room);
    cm_buffer_free(&d->time_room);
}
