#include "commands/explore/inquiry.h"

#include <ctype.h>

#include "base/memory.h"
#include "casemill/casemill.h"
#include "options/inquiry.h"
#include "options/words.h"

#define LONGEST_JSON CM_MIB /* as a tree, it takes up to twenty times that on every rank */
#define MOST_WORDS 10000
#define MOST_ROWS 1000

bool cm_inquiry_read(cm_inquiry *inquiry, cm_text body, cm_error *err)
{
    json_error_t cause;
    inquiry->request = json_loadb(body.length ? body.bytes : "", CM_MIN(body.length, LONGEST_JSON),
                                  JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &cause);
    if (!inquiry->request)
        return cm_fail_usage(err, "a request must be JSON of at most 1 MiB: %s", cause.text);
    if (!json_is_object(inquiry->request))
        return cm_fail_usage(err, "a request must be a JSON object");
    inquiry->attachment = cm_text_after(body, (size_t)cause.position);
    if (json_object_get(inquiry->request, "model"))
        return true;
    for (size_t i = 0; i < inquiry->attachment.length; i++)
        if (!isspace((unsigned char)inquiry->attachment.bytes[i]))
            return cm_fail_usage(err, "the request goes on after its JSON");
    return true;
}

void cm_inquiry_free(cm_inquiry *inquiry)
{
    json_decref(inquiry->request);
    json_decref(inquiry->notices);
    json_decref(inquiry->loan.sections);
    json_decref(inquiry->loan.types);
    cm_options_free(inquiry->asked);
    cm_options_free(inquiry->options);
    cm_spool_free(&inquiry->body);
    cm_buffer_free(&inquiry->pending);
}

bool cm_inquiry_words(const cm_inquiry *inquiry, const char *key, cm_words *words, cm_error *err)
{
    const json_t *list = json_object_get(inquiry->request, key);
    bool fits = !list || (json_is_array(list) && json_array_size(list) <= MOST_WORDS);
    for (size_t i = 0; fits && i < json_array_size(list); i++) {
        const char *word = json_string_value(json_array_get(list, i));
        fits = word && cm_words_add(words, word, err);
    }
    return fits || cm_fail_usage(err, "\"%s\" must be a list of at most %d strings", key, MOST_WORDS);
}

bool cm_inquiry_text(const cm_inquiry *inquiry, const char *key, const char **text, cm_error *err)
{
    const json_t *value = json_object_get(inquiry->request, key);
    if (json_is_string(value))
        *text = json_string_value(value);
    return !value || json_is_string(value) || cm_fail_usage(err, "\"%s\" must be a string", key);
}

bool cm_inquiry_limit(const cm_inquiry *inquiry, size_t *limit, cm_error *err)
{
    const json_t *value = json_object_get(inquiry->request, "limit");
    if (!value)
        return true;
    *limit = (size_t)json_integer_value(value);
    return (*limit >= 1 && *limit <= MOST_ROWS) ||
           cm_fail_usage(err, "\"limit\" must be from 1 to %d", MOST_ROWS);
}

static cm_options *options_for(cm_inquiry *inquiry, cm_command command, cm_error *err)
{
    cm_words arguments = {0};
    if (!inquiry->asked && cm_inquiry_words(inquiry, "arguments", &arguments, err))
        inquiry->asked = cm_inquiry_parse(command, &arguments, err);
    cm_words_free(&arguments);
    const char *model = NULL;
    if (!inquiry->asked || !cm_inquiry_text(inquiry, "model", &model, err))
        return NULL;
    if (model)
        inquiry->loan.model = inquiry->attachment;
    if (command != CM_CHECK || model || inquiry->start->model)
        return cm_inquiry_options(command, inquiry->start, inquiry->asked, model, err);
    cm_error_set(err, CM_USAGE, "there is no model to check against; give --model at the start");
    return NULL;
}

bool cm_inquiry_turn_to(cm_inquiry *inquiry, cm_command command, cm_error *err)
{
    cm_options *options = cm_ok(err) ? options_for(inquiry, command, err) : NULL;
    if (options) {
        cm_options_free(inquiry->options);
        inquiry->job.options = inquiry->options = options;
    }
    return cm_team_agree(&inquiry->job.team, err);
}

bool cm_inquiry_flush(cm_inquiry *inquiry, bool at_once, cm_error *err)
{
    cm_buffer *pending = &inquiry->pending;
    if (at_once || pending->length >= 64 * CM_KIB) {
        cm_spool_append(&inquiry->body, pending->bytes, pending->length, err);
        pending->length = 0;
    }
    return cm_ok(err);
}

void cm_inquiry_close_object(cm_inquiry *inquiry)
{
    cm_page_key(&inquiry->json, "notices");
    cm_page_value(&inquiry->json, json_incref(inquiry->notices));
    cm_page_close(&inquiry->json, '}');
}
