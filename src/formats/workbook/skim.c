#include "formats/workbook/skim.h"

#define WINDOW (32 * CM_KIB)
#define MOST_ATTRIBUTES 16
#define MOST_DEPTH 8

/* Names and values are ended by NULs where they lie. One also ends the window, so no loop need watch for
 * that. */
typedef struct {
    cm_part *part;
    char *at;
    uint64_t origin;
    char window[WINDOW + 1];
} skimmer;

static bool starts_name(char byte)
{
    return (unsigned)((byte | 0x20) - 'a') < 26;
}

static bool skip_name(skimmer *s)
{
    if (!starts_name(*s->at))
        return false;
    while (starts_name(*s->at) || (*s->at >= '0' && *s->at <= ':'))
        s->at++;
    return true;
}

/* Text may hold no "]]>", and no U+FFFE or U+FFFF, whose first byte is 0xef. */
static cm_text skip_plain(skimmer *s, char end, bool *ascii)
{
    char *at = s->at;
    unsigned all = 0;
    for (unsigned char byte; (byte = (unsigned char)*at) >= ' ' && byte != (unsigned char)end &&
                             byte != '<' && byte != '&' && byte != ']' && byte != 0xef;
         at++)
        all |= byte;
    const cm_text text = {s->at, (size_t)(at - s->at)};
    *ascii = all < 0x80;
    s->at = at;
    return text;
}

static bool take(skimmer *s, char byte)
{
    const bool found = *s->at == byte;
    s->at += found;
    return found;
}

/* Passes a byte, and ends the string before it. */
static bool take_as_end(skimmer *s, char byte)
{
    if (*s->at != byte)
        return false;
    *s->at++ = '\0';
    return true;
}

static bool take_attribute(skimmer *s, const char **attributes, size_t count)
{
    bool ascii;
    attributes[count] = s->at;
    if (!skip_name(s) || !take_as_end(s, '=') || !take(s, '"'))
        return false;
    for (size_t other = 0; other < count; other += 2)
        if (attributes[other][0] == attributes[count][0] && strcmp(attributes[other], attributes[count]) == 0)
            return false;
    attributes[count + 1] = skip_plain(s, '"', &ascii).bytes;
    return ascii && take_as_end(s, '"');
}

static bool take_start_tag(skimmer *s, cm_text *name, bool *is_empty)
{
    const char *attributes[2 * MOST_ATTRIBUTES + 1], *tag = s->at;
    if (!take(s, '<') || !skip_name(s))
        return false;
    char *name_end = s->at;
    size_t count = 0;
    while (take(s, ' ') && *s->at != '/') {
        if (count == CM_COUNT_OF(attributes) - 1 || !take_attribute(s, attributes, count))
            return false;
        count += 2;
    }
    *is_empty = take(s, '/');
    if (!take(s, '>'))
        return false;
    attributes[count] = NULL;
    *name_end = '\0';
    *name = (cm_text){tag + 1, (size_t)(name_end - tag) - 1};
    s->part->skimmed_tag = s->origin + (uint64_t)(tag - s->window);
    cm_part_on_start(s->part, name->bytes, attributes);
    return !s->part->stopped;
}

static bool take_text(skimmer *s)
{
    bool ascii;
    const cm_text text = skip_plain(s, '<', &ascii);
    if (*s->at != '<' || !(ascii || cm_text_is_utf8(text)))
        return false;
    if (text.length)
        cm_part_on_text(s->part, text.bytes, (int)text.length);
    return !s->part->stopped;
}

static bool take_end_tag(skimmer *s, cm_text name)
{
    s->at += strlen("</");
    for (size_t i = 0; i < name.length; i++)
        if (!take(s, name.bytes[i]))
            return false;
    return take(s, '>');
}

static bool take_element(skimmer *s)
{
    cm_text name;
    bool is_empty;
    if (s->part->depth == MOST_DEPTH || !take_start_tag(s, &name, &is_empty))
        return false;
    while (!is_empty) {
        if (!take_text(s))
            return false;
        if (s->at[1] == '/')
            break;
        if (!take_element(s))
            return false;
    }
    if (!is_empty && !take_end_tag(s, name))
        return false;
    cm_part_on_end(s->part, name.bytes);
    return !s->part->stopped;
}

/* Returns how many bytes the whole elements in one window have. */
static size_t skim_window(skimmer *s, cm_error *err)
{
    size_t got, taken = 0;
    s->origin = s->part->offset;
    if (!cm_stream_read(s->part->stream, s->origin, s->window, WINDOW, &got, err))
        return 0;
    s->window[got] = '\0';
    for (s->at = s->window; take_element(s); taken = (size_t)(s->at - s->window))
        s->at += strspn(s->at, " \t\r\n");
    return taken;
}

bool cm_part_skim(cm_part *part, cm_error *err)
{
    skimmer s = {.part = part};
    const size_t depth = part->depth;
    for (size_t taken = 1; taken && !part->stopped;) {
        taken = skim_window(&s, err);
        part->offset += taken;
        part->origin += taken;
        part->depth = depth;
        part->text = NULL;
    }
    part->skimmed_tag = 0;
    return cm_ok(err);
}
