#include "formats/columns/outline.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/columns/column_names.h"

/* Names are looked for in this many columns, which bounds the work on a huge line. */
#define NAMED_COLUMNS 512

static bool is_among(cm_text field, char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] && cm_text_equal_folded(field, cm_text_trim(cm_text_of(names[i]))))
            return true;
    return false;
}

static bool is_column_name(cm_text field, const cm_options *options)
{
    const cm_words *named[] = {&options->case_columns, &options->activity_columns, &options->time_columns,
                               &options->end_time_columns};
    for (size_t i = 0; i < CM_COUNT_OF(named); i++)
        if (is_among(field, named[i]->items, named[i]->count))
            return true;
    return is_among(field, &options->resource_column, 1) || cm_name_read(field).match >= CM_MATCH_USUAL;
}

void cm_outline_field(cm_outline *record, size_t column, cm_text field, const cm_options *options)
{
    record->fields = column + 1;
    field = cm_text_trim(field);
    if (field.length == 0)
        return;
    record->filled++;
    record->width = column + 1;
    if (isdigit((unsigned char)field.bytes[0]))
        record->numeric |= column < 64 ? UINT64_C(1) << column : 0;
    else if (column < NAMED_COLUMNS)
        record->names += is_column_name(field, options);
}

static int compare_sizes(const void *a, const void *b)
{
    return CM_COMPARE(*(const size_t *)a, *(const size_t *)b);
}

cm_outline cm_sample_typical_row(const cm_sample *sample)
{
    size_t fields[CM_SAMPLE_RECORDS], widths[CM_SAMPLE_RECORDS], filled[CM_SAMPLE_RECORDS], count = 0;
    for (size_t i = sample->count / 2; i < sample->count; i++, count++) {
        fields[count] = sample->records[i].fields;
        widths[count] = sample->records[i].width;
        filled[count] = sample->records[i].filled;
    }
    qsort(fields, count, sizeof *fields, compare_sizes);
    qsort(widths, count, sizeof *widths, compare_sizes);
    qsort(filled, count, sizeof *filled, compare_sizes);
    return (cm_outline){.fields = fields[count / 2], .width = widths[count / 2], .filled = filled[count / 2]};
}

bool cm_sample_has_row_like(const cm_sample *sample, const cm_outline *record, size_t header)
{
    for (const cm_outline *row = &sample->records[header + 1]; row < sample->records + sample->count; row++)
        if (record->numeric && record->numeric == row->numeric && record->width == row->width &&
            record->filled == row->filled)
            return true;
    return false;
}

/* Titles are narrower or emptier than the rows; but so is a header that lacks names, which a row must not
 * replace. */
static size_t header_by_shape(const cm_sample *sample)
{
    cm_outline row = cm_sample_typical_row(sample);
    size_t first_of_several = SIZE_MAX;
    for (size_t i = 0; i < sample->count; i++) {
        const cm_outline *record = &sample->records[i];
        if (record->filled > 1)
            first_of_several = CM_MIN(first_of_several, i);
        if (record->width >= row.width && 2 * record->filled > CM_MIN(row.filled, 2 * row.filled - 2))
            return i > first_of_several && cm_sample_has_row_like(sample, record, i) ? first_of_several : i;
    }
    return 0;
}

/* A record that names all the columns a log needs is its header, whatever shape the titles have. */
size_t cm_sample_header(const cm_sample *sample, const cm_options *options)
{
    size_t header = header_by_shape(sample), needed = options->no_time ? 2 : 3;
    for (size_t i = 0; i < sample->count; i++)
        if (sample->records[i].names >= needed)
            return i;
    return header;
}
