#include "base/shell.h"

static bool needs_quotes(cm_text word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    for (size_t i = 0; i < word.length; i++)
        if (!memchr(plain, word.bytes[i], sizeof plain - 1))
            return true;
    return word.length == 0;
}

/* U+0080 to U+009F, which UTF-8 spells c2 80 to c2 9f, are control characters too. */
static bool is_printable(cm_text word)
{
    const unsigned char *bytes = (const unsigned char *)word.bytes;
    for (size_t i = 0; i < word.length; i++)
        if (bytes[i] < ' ' || bytes[i] == 0x7f || (i && bytes[i - 1] == 0xc2 && bytes[i] < 0xa0))
            return false;
    return cm_text_is_utf8(word);
}

/* $'...' is the only spelling that puts no such byte on the screen. */
static bool append_escaped(cm_buffer *line, cm_text word, cm_error *err)
{
    cm_buffer_print(line, err, "$'");
    for (size_t i = 0; i < word.length; i++) {
        unsigned char byte = (unsigned char)word.bytes[i];
        if (byte < ' ' || byte >= 0x7f || byte == '\'' || byte == '\\')
            cm_buffer_print(line, err, "\\%03o", byte);
        else
            cm_buffer_append(line, &byte, 1, err);
    }
    return cm_buffer_print(line, err, "'");
}

bool cm_append_shell_word(cm_buffer *line, cm_text word, cm_error *err)
{
    size_t quotes = needs_quotes(word);
    cm_buffer_append(line, " ", line->length > 0, err);
    if (!is_printable(word))
        return append_escaped(line, word, err);
    cm_buffer_append(line, "'", quotes, err);
    for (size_t i = 0; i < word.length; i++) {
        if (word.bytes[i] == '\'')
            cm_buffer_append(line, "'\\'", 3, err);
        cm_buffer_append(line, word.bytes + i, 1, err);
    }
    cm_buffer_append(line, "'", quotes, err);
    return cm_ok(err);
}
