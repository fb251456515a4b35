#include "log/suspensions.h"

#include "time/format.h"
#include "time/parse.h"

bool cm_suspension_append(cm_buffer *text, cm_interval rest, cm_error *err)
{
    char from[CM_ISO_TIME_SIZE], to[CM_ISO_TIME_SIZE];
    cm_time_format(rest.from, from);
    cm_time_format(rest.to, to);
    return cm_buffer_print(text, err, "%s%s/%s", text->length ? " " : "", from, to);
}

static bool take_time(cm_text *text, char separator, cm_time *time)
{
    const char *end = memchr(text->bytes, separator, text->length);
    const cm_text spelled = {text->bytes, end ? (size_t)(end - text->bytes) : text->length};
    *text = cm_text_after(*text, spelled.length + (end != NULL));
    return cm_time_parse(&(cm_time_rules){0}, spelled, time) == CM_TIME_OK;
}

bool cm_suspension_take(cm_text *text, cm_interval *rest)
{
    return text->length && take_time(text, '/', &rest->from) && take_time(text, ' ', &rest->to);
}

bool cm_suspensions_are_sound(cm_text text)
{
    for (cm_interval rest, before = {.to = INT64_MIN}; text.length; before = rest)
        if (!cm_suspension_take(&text, &rest) || rest.from < before.to || rest.to < rest.from)
            return false;
    return true;
}
