#include "files/escape.h"

#include <unistr.h>

#define REPLACEMENT "\xef\xbf\xbd"
#define LONGEST_LABEL 1000

/* How a language spells a character, or NULL if it takes it as it is. `room` may hold the spelling. */
typedef const char *spelling(ucs4_t character, char room[8]);

static inline bool escape(cm_buffer *out, cm_text text, spelling *spell, cm_error *err)
{
    size_t copied = 0;
    for (size_t at = 0, size; at < text.length; at += size) {
        ucs4_t character = (uint8_t)text.bytes[at];
        size = character < 0x80
                   ? 1
                   : (size_t)u8_mbtouc(&character, (const uint8_t *)text.bytes + at, text.length - at);
        char room[8];
        const char *spelled = character == 0xfffd ? REPLACEMENT : spell(character, room);
        if (!spelled)
            continue;
        if (!cm_buffer_append(out, text.bytes + copied, at - copied, err) ||
            !cm_buffer_append(out, spelled, strlen(spelled), err))
            return false;
        copied = at + size;
    }
    return copied == text.length || cm_buffer_append(out, text.bytes + copied, text.length - copied, err);
}

static const char *unless_xml_forbids(ucs4_t character)
{
    return character < ' ' || character == 0xfffe || character == 0xffff ? REPLACEMENT : NULL;
}

static const char *spell_xml(ucs4_t character, char room[8])
{
    static const char *const entities[0x80] = {
        ['&'] = "&amp;",   ['<'] = "&lt;",  ['>'] = "&gt;",   ['"'] = "&quot;",
        ['\''] = "&apos;", ['\t'] = "&#9;", ['\n'] = "&#10;", ['\r'] = "&#13;"};
    (void)room;
    return character < 0x80 && entities[character] ? entities[character] : unless_xml_forbids(character);
}

/* Graphviz reads entities even in a plain label, and copies control characters into its SVG. */
static const char *spell_dot(ucs4_t character, char room[8])
{
    static const char *const escapes[0x80] = {
        ['"'] = "\\\"", ['\\'] = "\\\\", ['&'] = "&amp;", ['\n'] = "\\n", ['\r'] = " ", ['\t'] = " "};
    (void)room;
    return character < 0x80 && escapes[character] ? escapes[character] : unless_xml_forbids(character);
}

static const char *spell_json(ucs4_t character, char room[8])
{
    if (character >= ' ')
        return character == '"' ? "\\\"" : character == '\\' ? "\\\\" : NULL;
    memcpy(room, "\\u0000", sizeof "\\u0000");
    room[4] = (char)('0' + character / 16);
    room[5] = "0123456789abcdef"[character % 16];
    return room;
}

bool cm_escape_xml(cm_buffer *out, cm_text text, cm_error *err)
{
    return escape(out, text, spell_xml, err);
}

bool cm_xml_can_hold(cm_text text)
{
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    for (size_t i = 0; i < text.length; i++) {
        bool control = bytes[i] < ' ' && bytes[i] != '\t' && bytes[i] != '\n' && bytes[i] != '\r';
        bool fffe_or_ffff = i >= 2 && bytes[i - 2] == 0xef && bytes[i - 1] == 0xbf && bytes[i] >= 0xbe;
        if (control || fffe_or_ffff)
            return false;
    }
    return true;
}

bool cm_escape_dot(cm_buffer *out, cm_text text, cm_error *err)
{
    if (text.length <= LONGEST_LABEL)
        return escape(out, text, spell_dot, err);
    size_t length = LONGEST_LABEL;
    while (length && (text.bytes[length] & 0xc0) == 0x80) /* not inside a character */
        length--;
    return escape(out, (cm_text){text.bytes, length}, spell_dot, err) && cm_buffer_append(out, "...", 3, err);
}

bool cm_escape_json(cm_buffer *out, cm_text text, cm_error *err)
{
    return escape(out, text, spell_json, err);
}
