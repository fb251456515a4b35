#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

void cm_print_safely(FILE *stream, const char *text)
{
    const uint8_t *at = (const uint8_t *)text, *end = at + strlen(text);
    while (at != end) {
        ucs4_t character;
        int size = u8_mbtoucr(&character, at, (size_t)(end - at));
        if (size <= 0 || (character < ' ' && character != '\n' && character != '\t'))
            fprintf(stream, "\\x%02x", *at);
        else if (character >= 0x7f && character < 0xa0) /* JSON may hold these raw, and knows no \x */
            fprintf(stream, "\\u%04x", character);
        else
            fwrite(at, 1, (size_t)size, stream);
        at += size > 0 ? size : 1;
    }
}

/* Standard error has no buffer, and a launcher mixes what comes in several writes with other output. */
void cm_print_message(const char *prefix, const char *text)
{
    char *line = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&line, &length), *stream = memory ? memory : stderr;
    fprintf(stream, "casemill: %s", prefix);
    cm_print_safely(stream, text);
    fputc('\n', stream);
    if (memory && fclose(memory) == 0)
        fwrite(line, 1, length, stderr);
    free(line);
}
