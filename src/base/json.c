#include "base/json.h"

#include <math.h>

#include "base/utf8.h"

json_t *cm_json_text(cm_text text)
{
    cm_buffer clean = {0};
    cm_error err = {0};
    json_t *string =
        cm_append_as_utf8(&clean, text, &err) ? json_stringn_nocheck(clean.bytes, clean.length) : NULL;
    cm_buffer_free(&clean);
    return string;
}

json_t *cm_json_string(const char *string)
{
    return string ? cm_json_text(cm_text_of(string)) : json_null();
}

json_t *cm_json_fraction(double value)
{
    return isnan(value) ? json_null() : json_real(round(value * 1e6) / 1e6);
}

json_t *cm_json_seconds(cm_sum microseconds)
{
    return json_real((double)microseconds / 1e6);
}

json_t *cm_json_object(const cm_json_member *members, size_t count)
{
    json_t *object = json_object();
    bool whole = true;
    for (size_t i = 0; i < count; i++)
        whole &= json_object_set_new(object, members[i].key, members[i].value) == 0;
    if (!whole)
        json_decref(object);
    return whole ? object : NULL;
}

void cm_json_append(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) == 0)
        return;
    json_decref(*array);
    *array = NULL;
}
