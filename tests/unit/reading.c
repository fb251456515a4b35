#include "reading.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void require(bool condition)
{
    if (!condition)
        abort();
}

#define PRINT(out, ...) require(cm_buffer_print(out, &(cm_error){0}, __VA_ARGS__))

cm_options *options_of(const char *const *settings)
{
    cm_error err = {0};
    cm_options *options = cm_options_new("mine", &err);
    for (; settings && *settings; settings++) {
        const char *equals = strchrnul(*settings, '=');
        char *name = strndup(*settings, (size_t)(equals - *settings));
        require(cm_options_set(options, name, *equals ? equals + 1 : NULL, &err));
        free(name);
    }
    return options;
}

bool log_examine(test_log *log, cm_text bytes, const char *const *settings)
{
    *log = (test_log){.options = options_of(settings), .descriptor = memfd_create("log", 0)};
    require(write(log->descriptor, bytes.bytes, bytes.length) == (ssize_t)bytes.length);
    snprintf(log->path, sizeof log->path, "/proc/self/fd/%d", log->descriptor);
    log->input = (cm_input){.path = log->path, .details = &log->details};
    return cm_input_examine(&log->input, log->options, &log->err);
}

bool log_open(test_log *log, cm_text bytes, const char *const *settings)
{
    if (log_examine(log, bytes, settings))
        log->source = cm_source_open(&log->input, log->options, NULL, &log->err);
    return log->source != NULL;
}

void log_close(test_log *log)
{
    cm_source_close(log->source);
    cm_input_details_free(&log->details);
    cm_options_free(log->options);
    close(log->descriptor);
}

void append_cell(cm_buffer *out, cm_text cell)
{
    for (size_t i = 0; i < cell.length; i++)
        if (strchr("\r\n|\\", cell.bytes[i]))
            PRINT(out, "\\%02x", cell.bytes[i]);
        else
            require(cm_buffer_append(out, &cell.bytes[i], 1, &(cm_error){0}));
}

typedef struct {
    test_log *log;
    reading_plan plan;
    cm_rows *rows;
    cm_buffer out;
    uint64_t first_line;
} scribe;

static void write_row(scribe *s, const cm_rows *rows, size_t row)
{
    static const char *const shapes[] = {"whole", "short", "long", "malformed", "list", "formula"};
    PRINT(&s->out, "%" PRIu64, s->first_line + rows->lines[row]);
    if (s->plan.offsets)
        PRINT(&s->out, " at %" PRIu64 " in %" PRIu64, rows->offsets[row],
              rows->traced ? rows->traces[row] : 0);
    if (!rows->all_whole && rows->shapes[row] != CM_ROW_WHOLE)
        PRINT(&s->out, " %s %u", shapes[rows->shapes[row]], rows->widths[row]);
    for (size_t i = 0; i < rows->used_count; i++) {
        cm_text cell = rows->columns[rows->used[i]][row];
        PRINT(&s->out, "%s", i ? "|" : ": ");
        append_cell(&s->out, cell);
        for (size_t at = 0; rows->ascii && at < cell.length; at++)
            require((unsigned char)cell.bytes[at] < 0x80);
        (void)*(const volatile char *)(cell.bytes + cell.length + CM_PADDING - 1); /* for the sanitizer */
    }
    PRINT(&s->out, "\n");
}

static bool write_rows(void *context, cm_rows *rows, cm_error *err)
{
    (void)err;
    for (size_t row = 0; row < rows->count; row++)
        write_row(context, rows, row);
    return true;
}

static cm_slice read_once(scribe *s, cm_slice slice)
{
    cm_error_clear(&s->log->err);
    cm_source *source = s->log->source;
    require(source->read(source, &slice, s->rows, (cm_row_sink){write_rows, s}, &s->log->err) ==
            cm_ok(&s->log->err));
    return slice;
}

static cm_slice read_after(scribe *s, const cm_slice *before, uint64_t limit)
{
    size_t length = s->out.length;
    if (before->limit && (s->log->input.facts.sliced || s->log->source->stream)) {
        cm_slice guessed = read_once(s, (cm_slice){.begin = before->limit, .limit = limit, .guess = true});
        if (guessed.begin == before->end)
            return guessed;
        s->log->wrong_guesses += before->end < limit;
        s->out.length = length;
        cm_error_clear(&s->log->err);
    }
    if (before->end >= limit)
        return (cm_slice){.end = before->end, .limit = limit};
    return read_once(s, (cm_slice){.begin = before->end, .limit = limit});
}

static void read_slices(scribe *s)
{
    const uint64_t far = UINT64_C(1) << 60, chunk = s->plan.chunk ? s->plan.chunk : far;
    test_log *log = s->log;
    cm_slice slice = {0};
    for (uint64_t limit = s->plan.first_cut ? s->plan.first_cut : chunk; !slice.at_end; limit += chunk) {
        slice = read_after(s, &slice, limit);
        if (!cm_ok(&log->err)) {
            PRINT(&s->out, "fault %" PRIu64 ": %s\n",
                  slice.failed_at_line ? s->first_line + slice.failed_line : 0, log->err.message);
            return;
        }
        s->first_line += slice.lines;
        log->vector_rows += slice.vector_rows;
        log->empty_traces += slice.empty_traces;
    }
}

char *log_read(test_log *log, reading_plan plan)
{
    size_t columns = log->source->header.count;
    scribe s = {.log = log, .plan = plan, .rows = cm_rows_new(columns, &log->err), .first_line = 1};
    log->wrong_guesses = log->vector_rows = log->empty_traces = 0;
    for (size_t column = 0; column < columns; column++)
        if (column >= 64 || !(plan.unused >> column & 1))
            require(cm_rows_use(s.rows, column, &log->err));
    if (columns)
        read_slices(&s);
    cm_rows_free(s.rows);
    PRINT(&s.out, "%s", "");
    return s.out.bytes;
}

char *transcript_of(cm_text bytes, const char *const *settings, reading_plan plan)
{
    test_log log;
    char *transcript = log_open(&log, bytes, settings)
                           ? log_read(&log, plan)
                           : cm_format(&(cm_error){0}, "refused: %s", log.err.message);
    log_close(&log);
    return transcript;
}
