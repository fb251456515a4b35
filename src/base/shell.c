#include "base/shell.h"

static bool needs_quotes(cm_text word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    for (size_t i = 0; i < word.length; i++)
        if (!memchr(plain, word.bytes[i], sizeof plain - 1))
            return true;
    return word.length == 0;
}

bool cm_append_shell_word(cm_buffer *line, cm_text word, cm_error *err)
{
    size_t quotes = needs_quotes(word);
    cm_buffer_append(line, " ", line->length > 0, err);
    cm_buffer_append(line, "'", quotes, err);
    for (size_t i = 0; i < word.length; i++) {
        if (word.bytes[i] == '\'')
            cm_buffer_append(line, "'\\'", 3, err);
        cm_buffer_append(line, word.bytes + i, 1, err);
    }
    cm_buffer_append(line, "'", quotes, err);
    return cm_ok(err);
}
