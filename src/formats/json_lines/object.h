/* Takes one line's object apart. jansson defines what a line means. Most lines are simple, and a scanner
 * reads those many times as fast; the fuzzer holds the two equal. */
#pragma once

#include "base/buffer.h"

/* Of a key with those of the objects around it. This also bounds the nesting. */
#define CM_LONGEST_JSON_KEY 1024
/* In a line with a list. jansson takes up to 200 bytes for each. */
#define CM_MOST_JSON_VALUES 131072

typedef enum {
    CM_JSON_TEXT, /* as it goes into a cell: a string, a whole number, true, false, or nothing for null */
    CM_JSON_REAL, /* a number in any spelling */
    CM_JSON_LIST,
    CM_JSON_OBJECT, /* its members follow, under keys such as a.b */
} cm_json_kind;

/* The texts are valid during the call only. */
typedef struct {
    void (*start)(void *context); /* forgets any members that it was given for this line */
    /* False has the line start again through jansson, which gives each key of an object only once. */
    bool (*take)(void *context, cm_text key, cm_json_kind kind, cm_text value);
    void *context;
} cm_member_sink;

typedef enum {
    CM_LINE_OBJECT,
    CM_LINE_BLANK,
    CM_LINE_MALFORMED,
    CM_LINE_NOT_UTF8,
    CM_LINE_LONG_KEY,
    CM_LINE_MANY_VALUES
} cm_line_verdict;

/* A line feed or a NUL must follow the line. If it is malformed, *fault is the byte by which that shows.
 * `err` is set only if memory runs out. */
cm_line_verdict cm_json_object_read(cm_text line, bool by_library, cm_member_sink sink, size_t *fault,
                                    cm_error *err);

/* The scanner alone. False for a line that is not simple, or malformed. The line must be UTF-8. */
bool cm_json_object_scan(cm_text line, cm_member_sink sink);
