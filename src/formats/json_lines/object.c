#include "formats/json_lines/object.h"

#include <jansson.h>

#include "base/json.h"
#include "base/memory.h"
#include "formats/parquet/numerals.h"

/* With this many characters, a whole number may be too large for jansson. */
#define LONG_INTEGER 19

typedef struct {
    cm_member_sink sink;
    char key[CM_LONGEST_JSON_KEY];
} walker;

static cm_text spell(const json_t *value, char room[CM_NUMERAL_SIZE])
{
    if (json_is_string(value))
        return cm_json_as_text(value);
    if (json_is_boolean(value))
        return cm_text_of(json_is_true(value) ? "true" : "false");
    const char *end = json_is_integer(value) ? cm_numeral_integer(json_integer_value(value), room)
                      : json_is_real(value)  ? cm_numeral_double(json_real_value(value), room)
                                             : room;
    return (cm_text){room, (size_t)(end - room)};
}

/* False for a key that is too long. */
static bool walk(walker *w, json_t *object, size_t prefix)
{
    const char *name;
    json_t *value;
    json_object_foreach (object, name, value) {
        const cm_text key = {w->key, prefix + strlen(name)};
        if (key.length >= CM_LONGEST_JSON_KEY)
            return false;
        *stpcpy(w->key + prefix, name) = '.';
        char room[CM_NUMERAL_SIZE];
        const cm_json_kind kind = json_is_object(value)  ? CM_JSON_OBJECT
                                  : json_is_array(value) ? CM_JSON_LIST
                                                         : CM_JSON_TEXT;
        w->sink.take(w->sink.context, key, kind, spell(value, room));
        if (kind == CM_JSON_OBJECT && !walk(w, value, key.length + 1))
            return false;
    }
    return true;
}

/* A string, a number or word, or else one byte. */
static cm_text first_token(cm_text text)
{
    size_t length = strspn(text.bytes, "0123456789+-.eENa");
    if (text.bytes[0] == '"') {
        for (length = 1; length < text.length && text.bytes[length] != '"'; length++)
            length += text.bytes[length] == '\\';
        length++;
    }
    return (cm_text){text.bytes, CM_CLAMP(length, 1, text.length)};
}

static bool has_too_many_values(cm_text line)
{
    size_t values = 0;
    for (; line.length + values > CM_MOST_JSON_VALUES && values <= CM_MOST_JSON_VALUES;
         line = cm_text_after(line, first_token(line).length))
        values += line.bytes[0] == ',' || line.bytes[0] == '[' || line.bytes[0] == '{';
    return values > CM_MOST_JSON_VALUES;
}

static bool is_long_integer(cm_text token, char next)
{
    const size_t sign = token.bytes[0] == '-';
    return token.length >= LONG_INTEGER && token.bytes[sign] != '0' && next != ':' &&
           strspn(token.bytes + sign, "0123456789") == token.length - sign;
}

/* Python writes a missing number as NaN, and ids outgrow 64 bits. jansson takes neither, so they become null
 * and strings. */
static json_t *load_leniently(cm_text line, cm_error *err)
{
    cm_buffer mended = {0};
    while (line.length && cm_ok(err)) {
        cm_text token = first_token(line);
        line = cm_text_after(line, token.length);
        const size_t quotes = is_long_integer(token, line.bytes[strspn(line.bytes, " \t\r")]);
        token = cm_text_equal(token, cm_text_of("NaN")) ? cm_text_of("null") : token;
        cm_buffer_append(&mended, "\"", quotes, err);
        cm_buffer_append(&mended, token.bytes, token.length, err);
        cm_buffer_append(&mended, "\"", quotes, err);
    }
    json_t *value = cm_ok(err) ? json_loadb(mended.bytes, mended.length, JSON_ALLOW_NUL, NULL) : NULL;
    cm_buffer_free(&mended);
    return value;
}

static cm_line_verdict read_by_library(cm_text line, cm_member_sink sink, size_t *fault, cm_error *err)
{
    if (has_too_many_values(line))
        return CM_LINE_MANY_VALUES;
    json_error_t cause;
    /* jansson passes over a NUL after a number or a word. */
    const char *nul = memchr(line.bytes, 0, line.length);
    json_t *object =
        json_loadb(line.bytes, nul ? (size_t)(nul - line.bytes) : line.length, JSON_ALLOW_NUL, &cause);
    *fault = json_is_array(object) ? 0 : (size_t)CM_MAX(cause.position - 1, 0);
    if (!object && json_error_code(&cause) == json_error_out_of_memory)
        cm_fail_memory(err);
    else if (!object && !nul)
        object = load_leniently(line, err);

    sink.start(sink.context);
    cm_line_verdict verdict = CM_LINE_MALFORMED;
    if (json_is_object(object) && !nul)
        verdict = walk(&(walker){.sink = sink}, object, 0) ? CM_LINE_OBJECT : CM_LINE_LONG_KEY;
    json_decref(object);
    return verdict;
}

cm_line_verdict cm_json_object_read(cm_text line, bool by_library, cm_member_sink sink, size_t *fault,
                                    cm_error *err)
{
    if (line.bytes[0] != '{' && strspn(line.bytes, " \t\r") == line.length)
        return CM_LINE_BLANK;
    if (!cm_text_is_utf8(line))
        return CM_LINE_NOT_UTF8;
    sink.start(sink.context);
    return !by_library && cm_json_object_scan(line, sink) ? CM_LINE_OBJECT
                                                          : read_by_library(line, sink, fault, err);
}
