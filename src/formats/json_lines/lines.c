#include "formats/json_lines/lines.h"

#include "base/number.h"
#include "formats/signature.h"

#define READ_SIZE (64 * CM_KIB)

bool cm_lines_open(cm_lines *lines, const cm_input *input, const cm_options *options, cm_error *err)
{
    *lines =
        (cm_lines){.stream = cm_input_stream(input, options->encoding, err), .longest = options->max_record};
    return lines->stream && cm_buffer_reserve(&lines->window, 0, err);
}

void cm_lines_close(cm_lines *lines)
{
    cm_stream_close(lines->stream);
    cm_buffer_free(&lines->window);
}

void cm_lines_seek(cm_lines *lines, uint64_t offset)
{
    if (offset >= lines->origin && offset - lines->origin <= lines->window.length) {
        lines->cursor = offset - lines->origin;
        return;
    }
    lines->origin = offset;
    lines->cursor = lines->window.length = 0;
    lines->window_is_last = false;
}

/* Drops the bytes before the cursor. */
static bool read_more(cm_lines *lines, cm_error *err)
{
    cm_buffer *window = &lines->window;
    window->length -= lines->cursor;
    if (lines->cursor)
        memmove(window->bytes, window->bytes + lines->cursor, window->length);
    lines->origin += lines->cursor;
    lines->cursor = 0;

    size_t got;
    if (!cm_buffer_reserve(window, READ_SIZE, err) ||
        !cm_stream_read(lines->stream, lines->origin + window->length, window->bytes + window->length,
                        READ_SIZE, &got, err))
        return false;
    window->length += got;
    window->bytes[window->length] = '\0';
    lines->window_is_last = got < READ_SIZE;
    return true;
}

static cm_text unread(const cm_lines *lines)
{
    return cm_text_after(cm_buffer_text(&lines->window), lines->cursor);
}

bool cm_lines_seek_next(cm_lines *lines, uint64_t offset, uint64_t limit, cm_error *err)
{
    cm_lines_seek(lines, offset - (offset > 0));
    while (offset > 0 && cm_lines_position(lines) < limit && !cm_lines_at_end(lines)) {
        const cm_text text = unread(lines);
        const char *feed = memchr(text.bytes, '\n', text.length);
        lines->cursor += feed ? (size_t)(feed + 1 - text.bytes) : text.length;
        if (feed)
            break;
        if (!lines->window_is_last && !read_more(lines, err))
            return false;
    }
    return true;
}

bool cm_lines_next(cm_lines *lines, cm_line *line, cm_error *err)
{
    cm_text text = unread(lines);
    const char *feed = memchr(text.bytes, '\n', text.length);
    while (!feed && !lines->window_is_last && text.length <= lines->longest) {
        const size_t searched = text.length;
        if (!read_more(lines, err))
            return false;
        text = unread(lines);
        feed = memchr(text.bytes + searched, '\n', text.length - searched);
    }
    text.length = feed ? (size_t)(feed - text.bytes) : text.length;
    lines->too_long = text.length > lines->longest;
    if (lines->too_long)
        return cm_fail(err, "the line is longer than %s; if it holds one event, raise --max-record",
                       cm_show_size(lines->longest).text);

    const size_t mark = cm_text_starts_with(text, CM_UTF8_BOM) ? strlen(CM_UTF8_BOM) : 0;
    *line = (cm_line){cm_text_after(text, mark), cm_lines_position(lines), feed != NULL};
    lines->cursor += text.length + line->ended;
    return true;
}
