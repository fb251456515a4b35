#include "formats/csv/exported.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/formula.h"
#include "log/exported.h"

typedef struct {
    cm_source source;
    cm_source *written;
    cm_slice *slice;
    cm_row_sink sink;
} restorer;

static bool check_has_no_times(restorer *self, const cm_rows *rows, cm_error *err)
{
    for (size_t row = 0; row < rows->count; row++)
        if (rows->columns[CM_EXPORT_START][row].length) {
            self->slice->failed_at_line = true;
            self->slice->failed_line = rows->lines[row];
            return cm_fail(
                err, "this row has a start, but the first one has none; give --no-time to read no times, "
                     "or --time start --on-error skip to leave out the rows without");
        }
    return true;
}

static bool restore(void *context, cm_rows *rows, cm_error *err)
{
    restorer *self = context;
    for (size_t i = 0, own = cm_rows_used_below(rows, self->source.header.count); i < own; i++)
        for (cm_text *cells = rows->columns[rows->used[i]], *cell = cells; cell < cells + rows->count; cell++)
            *cell = cm_without_guard(*cell);
    return (!self->source.untimed || check_has_no_times(self, rows, err)) &&
           self->sink.take(self->sink.context, rows, err);
}

static bool read_slice(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    restorer *self = (restorer *)source;
    self->slice = slice;
    self->sink = sink;
    return (!source->untimed || cm_rows_use(rows, CM_EXPORT_START, err)) &&
           self->written->read(self->written, slice, rows, (cm_row_sink){restore, self}, err);
}

static void close_source(cm_source *source)
{
    restorer *self = (restorer *)source;
    cm_source_close(self->written);
    cm_header_free(&source->header);
    free(self);
}

static bool look_at_first_row(void *untimed, cm_rows *rows, cm_error *err)
{
    *(bool *)untimed = rows->count && rows->columns[CM_EXPORT_START][0].length == 0;
    return rows->count == 0 || cm_fail(err, "that is enough");
}

/* A fault is left for the reading proper to tell. */
static bool starts_without_time(cm_source *written, cm_error *err)
{
    bool untimed = false;
    cm_rows *rows = cm_rows_new(written->header.count, err);
    if (rows && written->header.count > CM_EXPORT_FURTHER &&
        cm_text_equal(cm_header_name(&written->header, CM_EXPORT_START), cm_text_of("start")) &&
        cm_rows_use(rows, CM_EXPORT_START, err))
        written->read(written, &(cm_slice){.limit = UINT64_MAX}, rows,
                      (cm_row_sink){look_at_first_row, &untimed}, &(cm_error){0});
    cm_rows_free(rows);
    return untimed;
}

cm_source *cm_exported_source(cm_source *written, const cm_options *options, cm_error *err)
{
    restorer *self = cm_allocate(1, sizeof *self, err);
    if (!self) {
        cm_source_close(written);
        return NULL;
    }
    cm_source *source = &self->source;
    *self = (restorer){
        {.input = written->input, .stream = written->stream, .read = read_slice, .close = close_source},
        .written = written};
    for (size_t column = 0; column < written->header.count && cm_ok(err); column++)
        cm_header_add(&source->header, cm_without_guard(cm_header_name(&written->header, column)), err);
    source->untimed = !options->no_time && !options->time_columns.count && starts_without_time(written, err);
    snprintf(source->dialect, sizeof source->dialect, "%.72s%s", written->dialect,
             source->untimed ? ", with no times" : "");
    if (cm_ok(err))
        return source;
    close_source(source);
    return NULL;
}
