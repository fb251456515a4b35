/* Writes JSON that is safe inside a <script> element, without building a tree for the long tables.
 * A failure stays in `err`, so callers check once, at the end. */
#pragma once

#include <jansson.h>

#include "base/buffer.h"
#include "base/page_name.h"

typedef struct {
    cm_buffer *page;
    cm_error *err;
    bool needs_comma;
} cm_page_json;

/* `bracket` is one of [ { and one of ] }. */
void cm_page_open(cm_page_json *json, char bracket);
void cm_page_close(cm_page_json *json, char bracket);
void cm_page_key(cm_page_json *json, const char *key);

/* A value that is spelled already. */
void cm_page_literal(cm_page_json *json, cm_text spelled);

void cm_page_count(cm_page_json *json, uint64_t count);
void cm_page_seconds(cm_page_json *json, cm_sum microseconds);

/* A user's text, cut as cm_page_name_value does it. */
void cm_page_name(cm_page_json *json, cm_text name);

/* Takes over the reference. NULL, as jansson returns it, is a failure. */
void cm_page_value(cm_page_json *json, json_t *value);

/* A table is {"columns": "a b c", "rows": [[...], ...], "omitted": N}. Each row is opened and closed. */
void cm_page_open_table(cm_page_json *json, const char *key, const char *columns);
void cm_page_close_table(cm_page_json *json, uint64_t omitted_rows);
