#include "formats/workbook/header.h"

#include "formats/columns/outline.h"

#define SAMPLE_STEP (32 * CM_KIB)

typedef struct {
    cm_sheet *sheet;
    const cm_options *options;
    cm_sample sample;
    uint64_t lines[CM_SAMPLE_RECORDS];
    cm_header *header;
} sampler;

static bool outline_row(void *context, const cm_sheet_row *row, cm_error *err)
{
    sampler *s = context;
    cm_outline outline = {.begin = row->offset};
    char room[CM_NUMERAL_SIZE];
    for (size_t i = 0; i < row->count && s->sample.count < CM_SAMPLE_RECORDS; i++) {
        cm_text text;
        if (!cm_sheet_spell(s->sheet, &row->cells[i], false, room, &text, err))
            return false;
        cm_outline_field(&outline, row->cells[i].column, text, s->options);
    }
    if (outline.filled) {
        s->lines[s->sample.count] = row->line;
        s->sample.records[s->sample.count++] = outline;
    }
    return true;
}

static bool take_sample(sampler *s, cm_error *err)
{
    cm_slice slice = {.end = s->sheet->first_row};
    while (!slice.at_end && s->sample.count < CM_SAMPLE_RECORDS) {
        const uint64_t line = slice.lines;
        slice = (cm_slice){.begin = slice.end, .limit = slice.end + SAMPLE_STEP};
        if (!cm_sheet_read(s->sheet, &slice, line, (cm_sheet_sink){outline_row, s}, err))
            return false;
    }
    return true;
}

static bool take_names(void *context, const cm_sheet_row *row, cm_error *err)
{
    const sampler *s = context;
    char room[CM_NUMERAL_SIZE];
    size_t size = 0;
    for (const cm_sheet_cell *cell = row->cells; cell < row->cells + row->count && cm_ok(err); cell++) {
        cm_text name;
        if (!cm_sheet_spell(s->sheet, cell, false, room, &name, err) || name.length == 0)
            continue;
        if ((size += name.length) > s->options->max_record)
            return cm_fail(err, "%s has a header that is longer than --max-record", s->sheet->part.path);
        while (s->header->count < cell->column && cm_ok(err))
            cm_header_add(s->header, cm_text_of(""), err);
        cm_header_add(s->header, name, err);
    }
    return cm_ok(err);
}

static size_t widest(const cm_sample *sample)
{
    size_t width = 0;
    for (size_t i = 0; i < sample->count; i++)
        width = CM_MAX(width, sample->records[i].width);
    return width;
}

bool cm_sheet_find_header(cm_sheet *sheet, const cm_options *options, cm_sheet_head *head, cm_header *header,
                          cm_error *err)
{
    sampler s = {.sheet = sheet, .options = options, .header = header};
    *head = (cm_sheet_head){.body = sheet->first_row};
    if (!take_sample(&s, err) || s.sample.count == 0)
        return cm_ok(err);
    if (options->no_header)
        return cm_header_number(header, widest(&s.sample), err);

    const size_t record = cm_sample_header(&s.sample, options);
    for (size_t title = record; title--;)
        head->hidden_row =
            cm_sample_hides_row(&s.sample, title, record) ? s.lines[title] + 1 : head->hidden_row;
    cm_slice slice = {.begin = s.sample.records[record].begin, .limit = s.sample.records[record].begin + 1};
    cm_sheet_read(sheet, &slice, 0, (cm_sheet_sink){take_names, &s}, err);
    head->number = head->body_line = s.lines[record] + 1;
    head->body = slice.end;
    return cm_ok(err);
}
