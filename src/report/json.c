#include "report/json.h"

#include "log/event.h"

#define NAME_BYTES 300
#define NUMBER_BYTES 48
#define LESS_THAN "\\u003c"

static void put(cm_page_json *json, const char *bytes, size_t length)
{
    (void)cm_buffer_append(json->page, bytes, length, json->err);
}

static void begin_value(cm_page_json *json)
{
    if (json->needs_comma)
        put(json, ",", 1);
    json->needs_comma = true;
}

void cm_page_open(cm_page_json *json, char bracket)
{
    begin_value(json);
    put(json, &bracket, 1);
    json->needs_comma = false;
}

void cm_page_close(cm_page_json *json, char bracket)
{
    put(json, &bracket, 1);
    json->needs_comma = true;
}

void cm_page_key(cm_page_json *json, const char *key)
{
    begin_value(json);
    (void)cm_buffer_print(json->page, json->err, "\"%s\":", key);
    json->needs_comma = false;
}

/* printf would take most of the page's time, and has no directive for 128 bits. */
static void put_number(cm_page_json *json, cm_sum number)
{
    char digits[NUMBER_BYTES];
    char *end = digits + sizeof digits, *first = end;
    for (; number > UINT64_MAX; number /= 10)
        *--first = (char)('0' + number % 10);
    uint64_t rest = (uint64_t)number;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    begin_value(json);
    put(json, first, (size_t)(end - first));
}

void cm_page_count(cm_page_json *json, uint64_t count)
{
    put_number(json, count);
}

void cm_page_seconds(cm_page_json *json, cm_sum microseconds)
{
    if (microseconds <= UINT64_MAX && (uint64_t)microseconds % CM_SECOND == 0) {
        put_number(json, (uint64_t)microseconds / CM_SECOND);
        return;
    }
    put_number(json, microseconds);
    put(json, "e-6", 3);
}

/* With no "<" in it, nothing can end the script element or open a comment. */
static int put_inert(const char *bytes, size_t length, void *context)
{
    cm_page_json *json = context;
    const char *end = bytes + length;
    for (const char *mark; (mark = memchr(bytes, '<', (size_t)(end - bytes))); bytes = mark + 1) {
        put(json, bytes, (size_t)(mark - bytes));
        put(json, LESS_THAN, strlen(LESS_THAN));
    }
    put(json, bytes, (size_t)(end - bytes));
    return 0;
}

void cm_page_value(cm_page_json *json, json_t *value)
{
    begin_value(json);
    if (json_dump_callback(value, put_inert, json, JSON_COMPACT | JSON_ENCODE_ANY) != 0)
        cm_error_set(json->err, CM_FAILED, "cannot encode the report's data");
    json_decref(value);
}

/* The length of the longest start of `name` that fits, in whole characters. */
static size_t fitting_length(cm_text name)
{
    size_t written = 0;
    for (size_t i = 0; i < name.length; i++) {
        unsigned char byte = (unsigned char)name.bytes[i];
        bool continues = (byte & 0xC0) == 0x80;
        if (written >= NAME_BYTES && !continues)
            return i;
        written += byte < ' ' || byte == '<' ? strlen(LESS_THAN) : byte == '"' || byte == '\\' ? 2 : 1;
    }
    return name.length;
}

json_t *cm_page_name_value(cm_text name)
{
    size_t length = fitting_length(name);
    if (!cm_text_is_utf8(name))
        return json_string(cm_show(name).text);
    return length < name.length ? json_pack("s%+", name.bytes, length, "…")
                                : json_stringn_nocheck(name.bytes, length);
}

void cm_page_name(cm_page_json *json, cm_text name)
{
    cm_page_value(json, cm_page_name_value(name));
}

void cm_page_open_table(cm_page_json *json, const char *key, const char *columns)
{
    cm_page_key(json, key);
    cm_page_open(json, '{');
    cm_page_key(json, "columns");
    cm_page_value(json, json_string(columns));
    cm_page_key(json, "rows");
    cm_page_open(json, '[');
}

void cm_page_close_table(cm_page_json *json, uint64_t omitted_rows)
{
    cm_page_close(json, ']');
    cm_page_key(json, "omitted");
    cm_page_count(json, omitted_rows);
    cm_page_close(json, '}');
}
