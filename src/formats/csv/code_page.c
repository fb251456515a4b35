#include "formats/csv/code_page.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#define WIDEST 4

/* What a byte is in UTF-8. Its length is 0 if the encoding has no such character. */
typedef struct {
    char bytes[WIDEST];
    uint8_t length;
} spelling;

typedef struct {
    cm_source source;
    cm_source *raw;
    const char *encoding;
    spelling page[256];
    cm_buffer cells; /* the recoded ones of a batch */

    cm_slice *slice;
    cm_row_sink sink;
} recoded_source;

/* False if what the byte means depends on its neighbours, or if it changes the meaning of ASCII. */
static bool spell(iconv_t converter, char byte, spelling *found)
{
    char *in = &byte, *out = found->bytes;
    size_t left = 1, room = WIDEST;
    bool is_ascii = (unsigned char)byte < 0x80,
         refused = iconv(converter, &in, &left, &out, &room) == (size_t)-1;
    found->length = (uint8_t)(WIDEST - room);
    if (is_ascii)
        return found->length == 1 && found->bytes[0] == byte;
    return refused ? errno == EILSEQ : found->length > 1;
}

static bool load_page(const char *encoding, spelling page[256])
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    size_t byte = 0;
    while (byte < 256 && spell(converter, (char)byte, &page[byte]))
        byte++;
    iconv_close(converter);
    return byte == 256;
}

bool cm_is_code_page(const char *encoding)
{
    spelling page[256];
    return load_page(encoding, page);
}

/* `cells` must have room for WIDEST bytes for each of the text's. */
static bool recode(recoded_source *self, cm_text *text)
{
    if (cm_text_is_ascii(*text))
        return true;
    char *const start = self->cells.bytes + self->cells.length, *out = start;
    for (size_t i = 0; i < text->length; i++) {
        const spelling *character = &self->page[(unsigned char)text->bytes[i]];
        if (character->length == 0)
            return false;
        memcpy(out, character->bytes, WIDEST);
        out += character->length;
    }
    *text = (cm_text){start, (size_t)(out - start)};
    self->cells.length += text->length;
    return true;
}

static bool make_room(recoded_source *self, size_t raw_bytes, cm_error *err)
{
    self->cells.length = 0;
    return cm_buffer_reserve(&self->cells, WIDEST * raw_bytes, err);
}

#define NOT_IN_PAGE "%s is not %s; give the file's real encoding with --encoding"

/* The rows before the faulty one go first, since one of them may have a fault too. */
static bool fail_at(recoded_source *self, cm_rows *rows, size_t row, cm_text cell, cm_error *err)
{
    uint64_t line = rows->lines[row];
    rows->count = row;
    if (row && !self->sink.take(self->sink.context, rows, err))
        return false;
    self->slice->failed_at_line = true;
    self->slice->failed_line = line;
    return cm_fail(err, NOT_IN_PAGE, cm_show(cell).text, self->encoding);
}

static bool take_rows(void *context, cm_rows *rows, cm_error *err)
{
    recoded_source *self = context;
    size_t own = rows->ascii ? 0 : cm_rows_used_below(rows, self->source.header.count), bytes = 0;
    for (size_t i = 0; i < own; i++)
        for (size_t row = 0; row < rows->count; row++)
            bytes += rows->columns[rows->used[i]][row].length;
    if (!make_room(self, bytes, err))
        return false;
    for (size_t row = 0; row < rows->count; row++)
        for (size_t i = 0; i < own; i++)
            if (!recode(self, &rows->columns[rows->used[i]][row]))
                return fail_at(self, rows, row, rows->columns[rows->used[i]][row], err);
    return self->sink.take(self->sink.context, rows, err);
}

static bool read_slice(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    recoded_source *self = (recoded_source *)source;
    self->slice = slice;
    self->sink = sink;
    return self->raw->read(self->raw, slice, rows, (cm_row_sink){take_rows, self}, err);
}

static void close_source(cm_source *source)
{
    recoded_source *self = (recoded_source *)source;
    cm_source_close(self->raw);
    cm_header_free(&source->header);
    cm_buffer_free(&self->cells);
    free(self);
}

static bool add_name(recoded_source *self, cm_text name, cm_error *err)
{
    if (!make_room(self, name.length, err))
        return false;
    if (!recode(self, &name))
        return cm_fail(err, "%s: the header " NOT_IN_PAGE, self->source.input.path, cm_show(name).text,
                       self->encoding);
    return cm_header_add(&self->source.header, name, err);
}

cm_source *cm_code_page_source(cm_source *raw, const char *encoding, cm_error *err)
{
    recoded_source *self = cm_allocate(1, sizeof *self, err);
    if (!self) {
        cm_source_close(raw);
        return NULL;
    }
    *self = (recoded_source){.source = *raw, .raw = raw, .encoding = encoding};
    self->source.header = (cm_header){0};
    self->source.read = read_slice;
    self->source.close = close_source;
    bool ok = load_page(encoding, self->page) || cm_fail(err, "this host's iconv does not know %s", encoding);
    for (size_t column = 0; ok && column < raw->header.count; column++)
        ok = add_name(self, cm_header_name(&raw->header, column), err);
    if (ok)
        return &self->source;
    close_source(&self->source);
    return NULL;
}
