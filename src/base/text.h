/* Borrowed bytes with a length. Users' text may hold any byte, NUL included. */
#pragma once

#include <stdbool.h>

#include "base/bits.h"

typedef struct {
    const char *bytes;
    size_t length;
} cm_text;

/* Vector code may read this many bytes past the end of a text that is said to be padded. */
#define CM_PADDING 64

static inline cm_text cm_text_of(const char *string)
{
    return (cm_text){string, strlen(string)};
}

static inline bool cm_text_equal(cm_text a, cm_text b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

/* Bytewise, a prefix first. */
static inline int cm_text_compare(cm_text a, cm_text b)
{
    size_t shared = CM_MIN(a.length, b.length);
    int order = shared ? memcmp(a.bytes, b.bytes, shared) : 0;
    return order ? order : CM_COMPARE(a.length, b.length);
}

/* All but the first `count` bytes. */
static inline cm_text cm_text_after(cm_text text, size_t count)
{
    return (cm_text){text.bytes + count, text.length - count};
}

static inline bool cm_text_starts_with(cm_text text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

/* Without spaces and tabs at either end. */
cm_text cm_text_trim(cm_text text);

/* Equal but for the case of ASCII letters. */
bool cm_text_equal_folded(cm_text a, cm_text b);
bool cm_text_starts_with_folded(cm_text text, cm_text prefix);

/* Equal as the names of columns are: but for that, and for blanks at either end. */
bool cm_text_same_name(cm_text a, cm_text b);

static inline bool cm_text_is_ascii(cm_text text)
{
    unsigned char all = 0;
    for (size_t i = 0; i < text.length; i++)
        all |= (unsigned char)text.bytes[i];
    return all < 0x80;
}

bool cm_text_is_utf8(cm_text text);

/* A user's text made fit for a message: in double quotes, shortened, with control characters and bytes that
 * are not UTF-8 as escapes. Use it within one expression: printf("%s", cm_show(value).text). */
typedef struct {
    char text[128];
} cm_shown;

cm_shown cm_show(cm_text text);
