#include "formats/csv/sample.h"

#include <csv.h>

/* libcsv always has a quote character. This byte is never part of UTF-8. */
#define NO_QUOTE 0xff

static void parser_init(struct csv_parser *parser, const cm_csv_dialect *dialect, unsigned char flags)
{
    csv_init(parser, flags);
    csv_set_delim(parser, (unsigned char)dialect->delimiter);
    csv_set_quote(parser, dialect->quoted ? CSV_QUOTE : NO_QUOTE);
    csv_set_blk_size(parser, 64 * CM_KIB);
}

static bool is_line_end(char c)
{
    return c == '\n' || c == '\r';
}

size_t cm_line_end(cm_text text, size_t at)
{
    while (at < text.length && !is_line_end(text.bytes[at]))
        at++;
    if (at + 1 < text.length && text.bytes[at] == '\r' && text.bytes[at + 1] == '\n')
        at++;
    return CM_MIN(at + 1, text.length);
}

typedef struct {
    const cm_options *options;
    cm_outline record;
    bool ended;
} outliner;

static void outline_field(void *bytes, size_t length, void *context)
{
    outliner *o = context;
    cm_outline_field(&o->record, o->record.fields, (cm_text){bytes, length}, o->options);
}

static void outline_end(int terminator, void *context)
{
    (void)terminator;
    ((outliner *)context)->ended = true;
}

bool cm_csv_sample_take(cm_text text, bool whole, const cm_csv_dialect *dialect, const cm_options *options,
                        cm_sample *sample, cm_error *err)
{
    struct csv_parser parser;
    parser_init(&parser, dialect, CSV_REPALL_NL);
    outliner o = {.options = options};
    sample->count = sample->rest = 0;
    bool ok = true;
    for (size_t at = 0, end; ok && at < text.length && sample->count < CM_SAMPLE_RECORDS; at = end) {
        end = cm_line_end(text, at);
        if (end == text.length && !whole)
            break;
        ok = csv_parse(&parser, text.bytes + at, end - at, outline_field, outline_end, &o) == end - at;
        if (end == text.length)
            csv_fini(&parser, outline_field, outline_end, &o);
        if (!o.ended)
            continue;
        o.record.begin = sample->rest;
        o.record.end = sample->rest = end;
        if (o.record.filled)
            sample->records[sample->count++] = o.record;
        o = (outliner){.options = options};
    }
    csv_free(&parser);
    return ok || cm_fail(err, "out of memory while looking for a header");
}

typedef struct {
    cm_header *fields;
    size_t left;
    cm_error *err;
} collector;

static void collect_field(void *bytes, size_t length, void *context)
{
    collector *c = context;
    if (c->left && cm_header_add(c->fields, (cm_text){bytes, length}, c->err))
        c->left--;
}

bool cm_csv_sample_fields(cm_text record, const cm_csv_dialect *dialect, size_t count, cm_header *fields,
                          cm_error *err)
{
    struct csv_parser parser;
    parser_init(&parser, dialect, 0);
    collector c = {fields, count, err};
    bool parsed = csv_parse(&parser, record.bytes, record.length, collect_field, NULL, &c) == record.length;
    csv_fini(&parser, collect_field, NULL, &c);
    csv_free(&parser);
    return (parsed && c.left == 0) || cm_fail(err, "out of memory while reading a header");
}

static void note_end(int terminator, void *ended)
{
    (void)terminator;
    *(bool *)ended = true;
}

bool cm_csv_sample_has_broken_quote(cm_text record, const cm_csv_dialect *dialect)
{
    struct csv_parser parser;
    parser_init(&parser, dialect, cm_line_end(record, 0) < record.length ? CSV_STRICT : 0);
    bool ended = false;
    if (csv_parse(&parser, record.bytes, record.length, NULL, note_end, &ended) == record.length)
        csv_parse(&parser, "\n", 1, NULL, note_end, &ended);
    csv_free(&parser);
    return !ended;
}
