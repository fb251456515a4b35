#include "formats/csv/dialect.h"
#include "log/exported.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "formats/csv/sample.h"
#include "formats/signature.h"

#define FIRST_SAMPLE (64 * CM_KIB)
#define ENOUGH_RECORDS 8

static const struct {
    char character;
    const char *name;
} delimiters[] = {{',', "commas"}, {';', "semicolons"}, {'\t', "tabs"}, {'|', "bars"}};

/* The sample as one delimiter shows it. */
typedef struct {
    cm_csv_dialect dialect;
    cm_sample sample;
    size_t header; /* the record that is the header or, without one, the first row */
    size_t width;  /* the number of columns */
} reading;

typedef struct {
    const char *path;
    const cm_options *options;
    cm_buffer start; /* of the file */
    bool whole;      /* the file has no more than that */
    cm_text text;    /* what follows the BOM and the sep= line */
    char delimiter;  /* if the user or the file names one */
} sniffer;

static bool read_with(const sniffer *s, char delimiter, reading *r, cm_error *err)
{
    r->dialect = (cm_csv_dialect){.delimiter = delimiter,
                                  .quoted = s->options->quote != CM_QUOTE_NONE,
                                  .has_header = !s->options->no_header};
    r->header = r->width = 0;
    if (!cm_csv_sample_take(s->text, s->whole, &r->dialect, s->options, &r->sample, err))
        return false;
    if (r->sample.count && r->dialect.has_header) {
        r->header = cm_sample_header(&r->sample, s->options);
        r->width = r->sample.records[r->header].width;
    } else if (r->sample.count) {
        r->width = CM_MAX(r->sample.records[0].fields, cm_sample_typical_row(&r->sample).fields);
    }
    return true;
}

/* The evidence for a delimiter, weightiest first. All zero if it does not split the file. */
typedef struct {
    size_t counts[4];
} evidence;

static evidence weigh(const reading *r)
{
    if (r->width < 2)
        return (evidence){{0}};
    const cm_outline *header = &r->sample.records[r->header];
    size_t fitting = 0, rows = r->sample.count - r->header;
    for (const cm_outline *row = header; row < header + rows; row++)
        fitting += row->fields > 1 && row->width <= r->width;
    bool is_header = !r->dialect.has_header || !cm_sample_has_row_like(&r->sample, header, r->header);
    /* In thousandths, since a wrong delimiter may run quoted records together or cut them apart. */
    size_t share = 1000 * fitting / r->sample.count;
    return (evidence){
        {header->names > 1 ? header->names : 0, is_header && 2 * fitting > rows, share, r->width}};
}

static bool outweighs(evidence a, evidence b)
{
    for (size_t i = 0; i < CM_COUNT_OF(a.counts); i++)
        if (a.counts[i] != b.counts[i])
            return a.counts[i] > b.counts[i];
    return false;
}

static bool choose_reading(const sniffer *s, reading *best, cm_error *err)
{
    if (!read_with(s, s->delimiter ? s->delimiter : delimiters[0].character, best, err))
        return false;
    for (size_t i = 1; i < CM_COUNT_OF(delimiters) && !s->delimiter; i++) {
        reading other;
        if (!memchr(s->text.bytes, delimiters[i].character, s->text.length))
            continue;
        if (!read_with(s, delimiters[i].character, &other, err))
            return false;
        /* Rows of nothing but delimiters are blank. */
        if (outweighs(weigh(&other), weigh(best)) ||
            (other.sample.count == 0 && other.sample.rest == s->text.length))
            *best = other;
    }
    return true;
}

static void skip(cm_text *text, size_t count)
{
    *text = cm_text_after(*text, count);
}

/* Excel reads sep=; on the first line, and may save it again in quotes or padded with delimiters. */
static void pass_over_preamble(sniffer *s)
{
    s->text = cm_buffer_text(&s->start);
    s->delimiter = s->options->delimiter;
    if (cm_text_starts_with(s->text, CM_UTF8_BOM))
        skip(&s->text, strlen(CM_UTF8_BOM));
    if (!s->delimiter && s->text.length > strlen(CM_EXPORT_FRONT) &&
        !memcmp(s->text.bytes, CM_EXPORT_FRONT, strlen(CM_EXPORT_FRONT)))
        s->delimiter = ',';
    cm_text line = {s->text.bytes, cm_line_end(s->text, 0)};
    skip(&line, line.length && line.bytes[0] == '"');
    if (line.length < 5 || strncasecmp(line.bytes, "sep=", 4) != 0)
        return;
    char named = line.bytes[4];
    for (size_t i = 5; i < line.length; i++)
        if (line.bytes[i] != named && !strchr("\",; \t\r\n", line.bytes[i]))
            return;
    if (!s->delimiter && !strchr("\"\r\n", named))
        s->delimiter = named;
    skip(&s->text, cm_line_end(s->text, 0));
}

static bool sample_enough(sniffer *s, cm_stream *stream, reading *best, cm_error *err)
{
    size_t most = s->options->max_record + FIRST_SAMPLE;
    for (size_t size = FIRST_SAMPLE;; size = CM_MIN(8 * size, most)) {
        size_t missing = size - s->start.length, got;
        if (!cm_buffer_reserve(&s->start, missing, err) ||
            !cm_stream_read(stream, s->start.length, s->start.bytes + s->start.length, missing, &got, err))
            return false;
        s->start.length += got;
        s->whole = got < missing;
        pass_over_preamble(s);
        if (!choose_reading(s, best, err))
            return false;
        if (s->whole || size == most || best->sample.count >= best->header + ENOUGH_RECORDS)
            return true;
    }
}

static uint64_t file_offset(const sniffer *s, size_t at)
{
    return (uint64_t)(s->text.bytes - s->start.bytes) + at;
}

static uint64_t lines_before(const sniffer *s, size_t at)
{
    cm_text before = {s->start.bytes, file_offset(s, at)};
    uint64_t lines = 0;
    for (size_t end = 0; end < before.length;) {
        end = cm_line_end(before, end);
        lines += before.bytes[end - 1] == '\n' || before.bytes[end - 1] == '\r';
    }
    return lines;
}

static cm_text text_of(const sniffer *s, const cm_outline *record)
{
    return (cm_text){s->text.bytes + record->begin, record->end - record->begin};
}

static bool fail_at(const sniffer *s, size_t at, const char *problem, cm_error *err)
{
    return cm_fail(err, "%s, line %" PRIu64 ": %s", s->path, lines_before(s, at) + 1, problem);
}

#define TOO_LONG \
    "the record is longer than --max-record; look for a quote that never closes, or raise that limit"

/* Nothing that is passed over may hide a row. */
static bool check_titles_and_header(const sniffer *s, const reading *r, cm_error *err)
{
    for (size_t i = 0; i <= r->header; i++) {
        const cm_outline *record = &r->sample.records[i];
        if (record->end - record->begin > s->options->max_record)
            return fail_at(s, record->begin, TOO_LONG, err);
        if (cm_csv_sample_has_broken_quote(text_of(s, record), &r->dialect))
            return fail_at(s, record->begin,
                           "a quote does not close where its field ends; mend it, or give --quote none if "
                           "quotes are plain text",
                           err);
        if (cm_sample_hides_row(&r->sample, i, r->header))
            return fail_at(s, record->begin, CM_HIDDEN_ROW, err);
    }
    return true;
}

static bool take_header(const sniffer *s, reading *r, cm_header *header, cm_error *err)
{
    const cm_outline *record = &r->sample.records[r->header];
    size_t first = header->count;
    if (!check_titles_and_header(s, r, err) ||
        !cm_csv_sample_fields(text_of(s, record), &r->dialect, r->width, header, err))
        return false;
    r->dialect.header_line = lines_before(s, record->begin) + 1;
    bool should_be_utf8 = !cm_encoding_needs_recoding(s->options->encoding);
    for (size_t column = first; should_be_utf8 && column < header->count; column++)
        if (!cm_text_is_utf8(cm_header_name(header, column)))
            return cm_fail(
                err,
                "%s, line %" PRIu64
                ": the header %s is not UTF-8; name the file's encoding, such as --encoding windows-1252",
                s->path, r->dialect.header_line, cm_show(cm_header_name(header, column)).text);
    return true;
}

static bool conclude(const sniffer *s, reading *r, cm_header *header, cm_error *err)
{
    size_t body = s->text.length;
    if (r->sample.count == 0 && !s->whole)
        return fail_at(s, r->sample.rest, TOO_LONG, err);
    if (r->sample.count) {
        const cm_outline *first = &r->sample.records[r->header];
        if (r->width > CM_MAX_COLUMNS)
            return cm_fail(err,
                           "%s, line %" PRIu64 ": %zu columns are more than the limit of %d; check the line "
                           "ends and --delimiter, or export fewer",
                           s->path, lines_before(s, first->begin) + 1, r->width, CM_MAX_COLUMNS);
        if (!(r->dialect.has_header ? take_header(s, r, header, err)
                                    : cm_header_number(header, r->width, err)))
            return false;
        body = r->dialect.has_header ? first->end : first->begin;
    }
    r->dialect.body_offset = file_offset(s, body);
    r->dialect.body_lines = lines_before(s, body);
    return true;
}

bool cm_csv_dialect_find(cm_stream *stream, const char *path, const cm_options *options,
                         cm_csv_dialect *dialect, cm_header *header, cm_error *err)
{
    sniffer s = {.path = path, .options = options};
    reading best;
    bool ok = sample_enough(&s, stream, &best, err) && conclude(&s, &best, header, err);
    if (ok)
        *dialect = best.dialect;
    cm_buffer_free(&s.start);
    return ok;
}

void cm_csv_dialect_describe(const cm_csv_dialect *dialect, char *out, size_t size)
{
    cm_shown unusual = cm_show((cm_text){&dialect->delimiter, 1});
    const char *separator = unusual.text;
    for (size_t i = 0; i < CM_COUNT_OF(delimiters); i++)
        if (delimiters[i].character == dialect->delimiter)
            separator = delimiters[i].name;
    char header[48] = "";
    if (!dialect->has_header)
        snprintf(header, sizeof header, ", no header");
    else if (dialect->header_line > 1)
        snprintf(header, sizeof header, ", header on line %" PRIu64, dialect->header_line);
    snprintf(out, size, "CSV, separated by %s%s%s", separator, dialect->quoted ? "" : ", no quoting", header);
}
