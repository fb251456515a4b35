/* Our values as jansson's. Each call returns a new reference, or NULL if memory ran out. */
#pragma once

#include <jansson.h>

#include "base/text.h"

/* Bytes that are not UTF-8, as a path may have, are spelled \xNN. */
json_t *cm_json_text(cm_text text);

/* The same for a string. NULL is null. */
json_t *cm_json_string(const char *string);

/* Rounded to six decimals. NAN is null. */
json_t *cm_json_fraction(double value);
json_t *cm_json_seconds(cm_sum microseconds);

static inline json_t *cm_json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

typedef struct {
    const char *key;
    json_t *value;
} cm_json_member;

/* An object with these members, in this order. It takes over their values, and is NULL if one of them is. */
json_t *cm_json_object(const cm_json_member *members, size_t count);

/* Takes over `value`. A failure releases the array and leaves NULL in its place. */
void cm_json_append(json_t **array, json_t *value);

/* The way back. These borrow, and give nothing (0, NULL, no bytes) for what is absent or of another type. */
static inline uint64_t cm_json_count_at(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static inline const char *cm_json_string_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static inline cm_text cm_json_as_text(const json_t *string)
{
    return (cm_text){json_string_value(string), json_string_length(string)};
}
