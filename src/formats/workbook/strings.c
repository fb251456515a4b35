#include "formats/workbook/strings.h"

#include <stdlib.h>
#include <unistr.h>

#include "base/memory.h"
#include "base/number.h"

#define MOST_MEMORY CM_GIB
#define ESCAPE_SIZE (sizeof "_x000D_" - 1)

/* The UTF-16 unit of an escape at the start of the text, or -1. */
static long escaped_unit(cm_text text)
{
    if (text.length < ESCAPE_SIZE || !cm_text_starts_with(text, "_x") || text.bytes[ESCAPE_SIZE - 1] != '_' ||
        strspn(text.bytes + 2, "0123456789ABCDEFabcdef") != 4)
        return -1;
    return strtol(text.bytes + 2, NULL, 16);
}

void cm_strings_unescape(cm_buffer *texts, size_t start)
{
    char *to = texts->length > start ? memchr(texts->bytes + start, '_', texts->length - start) : NULL;
    if (!to)
        return;
    for (cm_text rest = {to, (size_t)(texts->bytes + texts->length - to)}; rest.length;) {
        const long first = escaped_unit(rest),
                   second = first < 0 ? -1 : escaped_unit(cm_text_after(rest, ESCAPE_SIZE));
        ucs4_t character;
        const int units = first < 0 ? 0
                                    : u16_mbtoucr(&character, (uint16_t[]){(uint16_t)first, (uint16_t)second},
                                                  second < 0 ? 1 : 2);
        if (units > 0)
            to += u8_uctomb((uint8_t *)to, character, ESCAPE_SIZE);
        else
            *to++ = rest.bytes[0];
        rest = cm_text_after(rest, units > 0 ? (size_t)units * ESCAPE_SIZE : 1);
    }
    texts->length = (size_t)(to - texts->bytes);
}

/* A string is its <t> elements, but for those in <rPh>, which say how it sounds. */
static void on_start(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    cm_strings *strings = context;
    strings->in_sounds |= strcmp(name, "rPh") == 0;
    if (strcmp(name, "t") == 0 && !strings->in_sounds)
        strings->part.text = &strings->texts;
}

static void check_memory(cm_strings *strings)
{
    const uint64_t limit = strings->memory_limit;
    if (strings->texts.length + strings->count * sizeof *strings->ends > limit)
        cm_error_set(
            strings->part.err, CM_FAILED,
            "%s has more text than the limit of %s for a workbook's shared strings; %ssave the sheet as CSV",
            strings->part.path, cm_show_size(limit).text,
            limit < MOST_MEMORY ? "raise --memory, of which they may take a third, or " : "");
}

static void on_end(void *context, const char *name)
{
    cm_strings *strings = context;
    cm_part *part = &strings->part;
    part->text = NULL;
    strings->in_sounds &= strcmp(name, "rPh") != 0;
    if (strcmp(name, "si") != 0 ||
        !CM_RESERVE(strings->ends, strings->capacity, strings->count + 1, part->err))
        return;
    cm_strings_unescape(&strings->texts, part->text_start);
    part->text_start = strings->texts.length;
    strings->ends[strings->count++] = (uint32_t)strings->texts.length;
    check_memory(strings);
}

bool cm_strings_open(cm_strings *strings, const cm_input *input, cm_archive *archive, size_t member,
                     cm_error *err)
{
    strings->memory_limit =
        CM_MIN(input->facts.memory_limit ? input->facts.memory_limit : MOST_MEMORY, MOST_MEMORY);
    return cm_buffer_reserve(&strings->texts, 0, err) &&
           cm_part_open(&strings->part, input, archive, member, err) &&
           cm_part_begin(&strings->part, 0, cm_text_of(""), (cm_part_handlers){on_start, on_end, strings},
                         err);
}

void cm_strings_close(cm_strings *strings)
{
    cm_part_close(&strings->part);
    cm_buffer_free(&strings->texts);
    free(strings->ends);
    *strings = (cm_strings){0};
}

static bool read_past(cm_strings *strings, uint64_t index, cm_error *err)
{
    while (index >= strings->count && strings->part.stream && !strings->part.ended && cm_ok(&strings->fault))
        cm_part_feed(&strings->part, &strings->fault);
    return index < strings->count || cm_ok(&strings->fault) || cm_fail(err, "%s", strings->fault.message);
}

bool cm_strings_get(cm_strings *strings, uint64_t index, cm_text *text, cm_error *err)
{
    *text = (cm_text){0};
    if (!read_past(strings, index, err))
        return false;
    if (index < strings->count) {
        const uint32_t begin = index ? strings->ends[index - 1] : 0;
        *text = (cm_text){strings->texts.bytes + begin, strings->ends[index] - begin};
    }
    return true;
}

bool cm_strings_verify(cm_strings *strings, cm_error *err)
{
    return read_past(strings, UINT64_MAX, err);
}
