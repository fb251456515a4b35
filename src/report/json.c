#include "report/json.h"

#include "base/json.h"
#include "base/number.h"

#define LESS_THAN "\\u003c"

static inline void put(cm_page_json *json, const char *bytes, size_t length)
{
    (void)cm_buffer_append(json->page, bytes, length, json->err);
}

static inline void begin_value(cm_page_json *json)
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

void cm_page_literal(cm_page_json *json, cm_text spelled)
{
    begin_value(json);
    put(json, spelled.bytes, spelled.length);
}

/* Where a value of at most CM_NUMBER_SIZE bytes goes, or NULL. The caller adds its length to the page's. */
static char *begin_number(cm_page_json *json)
{
    begin_value(json);
    return cm_buffer_reserve(json->page, CM_NUMBER_SIZE, json->err) ? json->page->bytes + json->page->length
                                                                    : NULL;
}

void cm_page_count(cm_page_json *json, uint64_t count)
{
    char *out = begin_number(json);
    if (out)
        json->page->length += cm_format_count(count, out);
}

void cm_page_seconds(cm_page_json *json, cm_sum microseconds)
{
    char *out = begin_number(json);
    if (out)
        json->page->length += cm_format_seconds(microseconds, out);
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
    /* Without a precision, the digits of a real depend on the version of jansson. */
    size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    begin_value(json);
    if (json_dump_callback(value, put_inert, json, flags) != 0)
        cm_error_set(json->err, CM_FAILED, "cannot encode the report's data");
    json_decref(value);
}

void cm_page_name(cm_page_json *json, cm_text name)
{
    if (!cm_page_name_is_plain(name)) {
        cm_page_value(json, cm_page_name_value(name));
        return;
    }
    /* Most names need no escape, and jansson would allocate for each. */
    begin_value(json);
    put(json, "\"", 1);
    put(json, name.bytes, name.length);
    put(json, "\"", 1);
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
