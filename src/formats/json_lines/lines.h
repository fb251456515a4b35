/* Cuts a stream into lines. JSON has no line feed within a value, so any rank can find the next line for
 * sure. */
#pragma once

#include "formats/inputs.h"

typedef struct {
    cm_stream *stream;
    uint64_t longest;
    cm_buffer window;
    uint64_t origin; /* the offset of the window's first byte */
    size_t cursor;
    bool window_is_last;
    bool too_long; /* the last failure was for a line longer than `longest` */
} cm_lines;

typedef struct {
    cm_text text; /* without its line feed and a byte order mark; followed by a line feed or a NUL */
    uint64_t offset;
    bool ended; /* by a line feed, and not by the end of the file */
} cm_line;

/* Borrows the input's strings. Release the lines with cm_lines_close, also after a failure. */
bool cm_lines_open(cm_lines *lines, const cm_input *input, const cm_options *options, cm_error *err);
void cm_lines_close(cm_lines *lines);

static inline uint64_t cm_lines_position(const cm_lines *lines)
{
    return lines->origin + lines->cursor;
}

static inline bool cm_lines_at_end(const cm_lines *lines)
{
    return lines->window_is_last && lines->cursor == lines->window.length;
}

/* Goes to an offset at which a line starts. */
void cm_lines_seek(cm_lines *lines, uint64_t offset);

/* Goes to the first line that starts at or after `offset`, but gives up past `limit`. */
bool cm_lines_seek_next(cm_lines *lines, uint64_t offset, uint64_t limit, cm_error *err);

/* Takes a line, which is valid until the next call. The last may be empty. */
bool cm_lines_next(cm_lines *lines, cm_line *line, cm_error *err);
