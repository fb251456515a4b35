/* A simple line has no lists, no escapes in its keys, and no numbers that a double could not hold. Whatever
 * follows the line is a control character, so no loop here needs to watch for the end. */
#include <jansson.h>

#include "base/json.h"
#include "formats/json_lines/object.h"

#define MOST_DIGITS 100

typedef struct {
    const char *at, *end;
    cm_member_sink sink;
    char key[CM_LONGEST_JSON_KEY];
} scanner;

static char after_blanks(scanner *s)
{
    while (*s->at == ' ' || *s->at == '\t' || *s->at == '\r')
        s->at++;
    return *s->at;
}

static bool take_sign(scanner *s, char sign)
{
    const bool found = after_blanks(s) == sign;
    s->at += found;
    return found;
}

/* The first quote, backslash or control character.
 * Subtracting n from each byte of a word sets the top bit of those below n, and `& ~word` leaves out the
 * bytes that had it set before. A borrow may flag bytes after a true one, but never before it. */
static const char *end_of_plain_text(const char *at)
{
    const uint64_t ones = UINT64_MAX / 0xff;
    for (;; at += sizeof(uint64_t)) {
        const uint64_t word = cm_load64(at);
        const uint64_t below =
            (word - ' ' * ones) | ((word ^ '"' * ones) - ones) | ((word ^ '\\' * ones) - ones);
        const uint64_t found = below & ~word & 0x80 * ones;
        if (found)
            return at + __builtin_ctzll(found) / 8;
    }
}

static bool take_plain_string(scanner *s, cm_text *text)
{
    const char *begin = s->at + 1, *end = end_of_plain_text(begin);
    if (*end != '"')
        return false;
    *text = (cm_text){begin, (size_t)(end - begin)};
    s->at = end + 1;
    return true;
}

static bool give(const scanner *s, cm_text key, cm_json_kind kind, cm_text value)
{
    return s->sink.take(s->sink.context, key, kind, value);
}

/* Python escapes every letter beyond ASCII, and pandas every slash. */
static bool scan_string(scanner *s, cm_text key)
{
    cm_text text;
    if (take_plain_string(s, &text))
        return give(s, key, CM_JSON_TEXT, text);
    json_error_t place;
    json_t *string = json_loadb(s->at, (size_t)(s->end - s->at),
                                JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &place);
    const bool given = string && give(s, key, CM_JSON_TEXT, cm_json_as_text(string));
    s->at += given ? place.position : 0;
    json_decref(string);
    return given;
}

static bool take_digits(scanner *s, size_t most)
{
    const char *begin = s->at;
    while (*s->at >= '0' && *s->at <= '9')
        s->at++;
    return s->at > begin && (size_t)(s->at - begin) <= most;
}

static bool scan_number(scanner *s, cm_text key)
{
    const char *begin = s->at, *digits = s->at += *begin == '-';
    if (!take_digits(s, *digits == '0' ? 1 : MOST_DIGITS))
        return false;
    const char *whole_end = s->at;
    if (*s->at == '.') {
        s->at++;
        if (!take_digits(s, MOST_DIGITS))
            return false;
    }
    if (*s->at == 'e' || *s->at == 'E') {
        s->at += 1 + (s->at[1] == '+' || s->at[1] == '-');
        if (!take_digits(s, 2))
            return false;
    }
    const bool is_real = s->at > whole_end || (*begin == '-' && *digits == '0');
    return give(s, key, is_real ? CM_JSON_REAL : CM_JSON_TEXT, (cm_text){begin, (size_t)(s->at - begin)});
}

static bool scan_word(scanner *s, cm_text key, const char *word, const char *value)
{
    if (strncmp(s->at, word, strlen(word)) != 0)
        return false;
    s->at += strlen(word);
    return give(s, key, CM_JSON_TEXT, cm_text_of(value));
}

static bool scan_object(scanner *s, size_t prefix);

static bool scan_inner_object(scanner *s, cm_text key)
{
    memmove(s->key, key.bytes, key.length);
    s->key[key.length] = '.';
    return give(s, key, CM_JSON_OBJECT, cm_text_of("")) && scan_object(s, key.length + 1);
}

static bool scan_value(scanner *s, cm_text key)
{
    switch (after_blanks(s)) {
    case '"':
        return scan_string(s, key);
    case '{':
        return scan_inner_object(s, key);
    case 't':
        return scan_word(s, key, "true", "true");
    case 'f':
        return scan_word(s, key, "false", "false");
    case 'n':
        return scan_word(s, key, "null", "");
    case 'N':
        return scan_word(s, key, "NaN", "");
    default:
        return scan_number(s, key);
    }
}

/* The first `prefix` bytes of the scanner's key are those of the objects around this one. */
static bool scan_object(scanner *s, size_t prefix)
{
    if (!take_sign(s, '{'))
        return false;
    if (take_sign(s, '}'))
        return true;
    do {
        cm_text key;
        if (after_blanks(s) != '"' || !take_plain_string(s, &key) ||
            prefix + key.length >= CM_LONGEST_JSON_KEY)
            return false;
        if (prefix) {
            memcpy(s->key + prefix, key.bytes, key.length);
            key = (cm_text){s->key, prefix + key.length};
        }
        if (!take_sign(s, ':') || !scan_value(s, key))
            return false;
    } while (take_sign(s, ','));
    return take_sign(s, '}');
}

bool cm_json_object_scan(cm_text line, cm_member_sink sink)
{
    scanner s; /* its key is too long to be zeroed for each line */
    s.at = line.bytes;
    s.end = line.bytes + line.length;
    s.sink = sink;
    if (!scan_object(&s, 0))
        return false;
    after_blanks(&s);
    return s.at == s.end;
}
