/* JSON Lines as a source. Its units are lines. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "formats/columns/column_names.h"
#include "formats/columns/columns.h"
#include "formats/json_lines/json_lines.h"
#include "formats/json_lines/keys.h"
#include "formats/parquet/numerals.h"
#include "formats/row_writer.h"
#include "options/words.h"

typedef struct {
    uint32_t column;     /* or CM_NO_ID */
    uint32_t successor;  /* the key that came after it last time, which spares most look-ups */
    uint64_t last_start; /* see `starts` */
} key_state;

typedef struct {
    cm_source source;
    const cm_options *options;
    cm_lines lines;
    cm_json_keys keys;
    key_state *states; /* by key, and one more for the start of a line */
    bool *holds_lists;
    unsigned settled; /* a bit for each cm_meaning that a key or an option stands for */
    cm_row_writer writer;

    /* The line being read. */
    uint64_t starts; /* how often a line was started, so that a key can tell whether it has come before in
                        this one */
    uint64_t offset, number;
    key_state *latest;
    bool has_values;
    cm_error late_key, *err;
} reader;

static void start_line(void *context)
{
    reader *r = context;
    r->starts++;
    r->latest = &r->states[r->keys.names.count];
    r->has_values = false;
    cm_error_clear(&r->late_key);
    cm_row_writer_start(&r->writer, r->offset, r->number);
}

static key_state *find_key(reader *r, cm_text name)
{
    uint32_t key = r->latest->successor;
    if (key >= r->keys.names.count || !cm_text_equal(name, cm_dictionary_text(&r->keys.names, key)))
        key = cm_dictionary_find(&r->keys.names, name);
    if (key == CM_NO_ID)
        return NULL;
    r->latest->successor = key;
    return r->latest = &r->states[key];
}

/* A key that the survey has missed matters only if it would have been given a role. */
static void check_late_key(reader *r, cm_text name)
{
    static const char *const options[] = {[CM_MEANS_START] = "--time",
                                          [CM_MEANS_END] = "--end-time",
                                          [CM_MEANS_RESOURCE] = "--resource",
                                          [CM_MEANS_LIFECYCLE] = "--lifecycle-column"};
    const cm_name_reading reading = cm_name_read(name);
    if (reading.match >= CM_MATCH_USUAL && reading.meaning < CM_COUNT_OF(options) &&
        options[reading.meaning] && !(r->settled >> reading.meaning & 1))
        cm_error_set(&r->late_key, CM_FAILED,
                     "the key %s is too rare to have been found before; name it with %s", cm_show(name).text,
                     options[reading.meaning]);
}

static bool take_member(void *context, cm_text name, cm_json_kind kind, cm_text value)
{
    reader *r = context;
    r->has_values |= value.length || kind == CM_JSON_LIST;
    key_state *key = find_key(r, name);
    if (!key) {
        if (value.length)
            check_late_key(r, name);
        return true;
    }
    const bool repeats = key->last_start == r->starts;
    key->last_start = r->starts;
    if (key->column == CM_NO_ID || !cm_row_writer_wants(&r->writer, key->column))
        return !repeats;

    char room[CM_NUMERAL_SIZE];
    if (kind == CM_JSON_LIST || kind == CM_JSON_OBJECT)
        cm_row_writer_mark(&r->writer, CM_ROW_HAS_LIST, key->column);
    return cm_row_writer_put(&r->writer, key->column,
                             kind == CM_JSON_REAL ? cm_numeral_respell(value, room) : value, r->err) &&
           !repeats;
}

/* `fault` is for what stops the reading at this line. */
static bool take_line(reader *r, cm_line line, cm_error *fault)
{
    size_t place;
    r->offset = line.offset;
    switch (cm_json_object_read(line.text, r->options->parser == CM_PARSER_LIBCSV,
                                (cm_member_sink){start_line, take_member, r}, &place, r->err)) {
    case CM_LINE_BLANK:
        return true;
    case CM_LINE_NOT_UTF8:
        return cm_fail(fault,
                       "the line is not UTF-8; name the file's encoding, such as --encoding windows-1252");
    case CM_LINE_LONG_KEY:
        return cm_fail(
            fault, "a key, with those of the objects around it, is not shorter than the limit of %d bytes",
            CM_LONGEST_JSON_KEY);
    case CM_LINE_MANY_VALUES:
        return cm_fail(fault, "the line has more values than the limit of %d; export it without its lists",
                       CM_MOST_JSON_VALUES);
    case CM_LINE_MALFORMED:
        if (!line.ended)
            return cm_fail(fault, "the last line is not one whole JSON object, so the file seems cut off; "
                                  "export or copy it again");
        cm_row_writer_mark(&r->writer, CM_ROW_MALFORMED, place);
        return cm_ok(r->err) && cm_row_writer_end(&r->writer, r->err);
    default:
        if (!cm_ok(&r->late_key))
            return cm_fail(fault, "%s", r->late_key.message);
        return cm_ok(r->err) && (!r->has_values || cm_row_writer_end(&r->writer, r->err));
    }
}

static void take_lines(reader *r, cm_slice *slice, cm_error *fault)
{
    for (cm_line line; cm_lines_position(&r->lines) < slice->limit && !cm_lines_at_end(&r->lines);
         r->number += line.ended) {
        if (!cm_lines_next(&r->lines, &line, fault)) {
            slice->failed_at_line = r->lines.too_long;
            return;
        }
        if (!take_line(r, line, fault)) {
            slice->failed_at_line |= !cm_ok(fault);
            return;
        }
    }
}

static bool read_slice(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    reader *r = (reader *)source;
    r->err = err;
    r->number = 0;
    cm_row_writer_begin(&r->writer, rows, source->header.count, sink);
    if (!slice->guess)
        cm_lines_seek(&r->lines, slice->begin);
    else if (!cm_lines_seek_next(&r->lines, slice->begin, slice->limit, err))
        return false;
    slice->begin = cm_lines_position(&r->lines);

    /* The rows before a fault go out first, so that the first fault is told wherever the slices are cut. */
    cm_error fault = {0};
    take_lines(r, slice, &fault);
    if (!cm_ok(err) || !cm_row_writer_deliver(&r->writer, err))
        return false;
    slice->end = cm_lines_position(&r->lines);
    slice->at_end = cm_lines_at_end(&r->lines);
    slice->lines = slice->failed_line = r->number;
    slice->consumed = cm_stream_consumed(r->lines.stream);
    if (!cm_ok(&fault))
        *err = fault;
    return cm_ok(err);
}

static void close_source(cm_source *source)
{
    reader *r = (reader *)source;
    cm_header_free(&source->header);
    cm_lines_close(&r->lines);
    cm_json_keys_free(&r->keys);
    cm_row_writer_free(&r->writer);
    free(r->states);
    free(r->holds_lists);
    free(r);
}

static unsigned settled_by(const cm_options *options)
{
    return (options->time_columns.count || options->no_time ? 1U << CM_MEANS_START : 0) |
           (options->end_time_columns.count || options->no_time ? 1U << CM_MEANS_END : 0) |
           (options->resource_column ? 1U << CM_MEANS_RESOURCE : 0) |
           (options->lifecycle_column ? 1U << CM_MEANS_LIFECYCLE : 0);
}

static bool make_columns(reader *r, cm_error *err)
{
    const cm_json_keys *keys = &r->keys;
    cm_header *header = &r->source.header;
    if (keys->names.count > CM_MAX_COLUMNS)
        return cm_fail(err, "%s has more different keys than the limit of %d columns; export fewer",
                       r->source.input.path, CM_MAX_COLUMNS);
    r->states = cm_allocate(keys->names.count + 1, sizeof *r->states, err);
    r->source.holds_lists = r->holds_lists = cm_allocate(keys->names.count, sizeof(bool), err);
    r->settled = r->options->table_keys.count ? UINT32_MAX : settled_by(r->options);
    for (size_t key = 0; key < keys->names.count && cm_ok(err); key++) {
        const cm_text name = cm_dictionary_text(&keys->names, key);
        const cm_name_reading reading = cm_name_read(name);
        r->states[key].column = cm_json_key_is_column(keys, key) ? (uint32_t)header->count : CM_NO_ID;
        if (r->states[key].column == CM_NO_ID)
            continue;
        r->holds_lists[header->count] = cm_json_key_has_lists(keys, key);
        r->settled |= reading.match >= CM_MATCH_USUAL ? 1U << reading.meaning : 0;
        cm_header_add(header, name, err);
    }
    return cm_ok(err);
}

static bool find_keys(reader *r, const cm_words *further, cm_error *err)
{
    cm_words wanted = {0};
    if (cm_json_keys_unpack(&r->keys, cm_buffer_text(&r->source.input.details->notes), err) &&
        (r->options->table_keys.count || cm_columns_wanted(r->options, further, &wanted, err)))
        cm_json_keys_search(&r->keys, &r->lines, &wanted, r->options, err);
    cm_words_free(&wanted);
    return cm_ok(err);
}

cm_source *cm_json_lines_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                              cm_error *err)
{
    reader *r = cm_allocate(1, sizeof *r, err);
    if (!r)
        return NULL;
    r->source =
        (cm_source){.input = *input, .dialect = "JSON Lines", .read = read_slice, .close = close_source};
    r->options = options;
    if (cm_lines_open(&r->lines, input, options, err) && find_keys(r, wanted, err) && make_columns(r, err)) {
        r->source.stream = r->lines.stream;
        return &r->source;
    }
    close_source(&r->source);
    return NULL;
}
