#include "options/settings.h"

#include <stdio.h>

#include "base/json.h"
#include "base/memory.h"
#include "casemill/casemill.h"
#include "options/filter_sets.h"
#include "options/questions.h"
#include "options/value.h"
#include "options/words.h"

static json_t *choices_json(const cm_option *option, unsigned bits)
{
    json_t *array = json_array();
    for (unsigned i = 0; bits >> i; i++)
        if (bits >> i & 1)
            json_array_append_new(array, cm_json_text(cm_option_choice(option, i)));
    return array;
}

static json_t *joins_json(const cm_options *options)
{
    json_t *array = json_array();
    for (const cm_join_option *join = options->joins; join < options->joins + options->join_count; join++)
        json_array_append_new(
            array, json_pack("{so so}", "file", cm_json_string(join->file), "on", cm_words_json(&join->on)));
    return array;
}

static json_t *integer_json(const cm_option *option, uint64_t value)
{
    if (option->kind == CM_OPTION_LIMIT && value == CM_ALL_VARIANTS)
        return json_string("all");
    return value > INT64_MAX ? json_sprintf("%llu", (unsigned long long)value) : cm_json_count(value);
}

/* The filters of each further set. */
static json_t *sets_json(const cm_options *options)
{
    json_t *array = json_array();
    CM_FOR_EACH_FILTER_SET (set, options->next_set) {
        cm_error err = {0};
        cm_options alone = *set;
        alone.next_set = NULL;
        cm_json_append(&array, cm_options_given(&alone, CM_AFFECTS_RESULT, &err));
    }
    return array;
}

/* JSON's null stands for an option that was not given and has no default. */
static json_t *value_json(const cm_options *options, const cm_option *option)
{
    const void *member = cm_option_member(options, option);
    switch (option->kind) {
    case CM_OPTION_SWITCH:
        return *(const bool *)member ? json_true() : json_null();
    case CM_OPTION_AND:
        return options->next_set ? sets_json(options) : json_null();
    case CM_OPTION_TEXT:
        return cm_json_string(*(char *const *)member);
    case CM_OPTION_WORDS:
    case CM_OPTION_PAIRS:
        return ((const cm_words *)member)->count ? cm_words_json(member) : json_null();
    case CM_OPTION_COUNT:
    case CM_OPTION_LIMIT:
    case CM_OPTION_SIZE:
        return cm_load64(member) || option->preset ? integer_json(option, cm_load64(member)) : json_null();
    case CM_OPTION_DURATION:
        return *(const int64_t *)member != CM_UNSET ? cm_json_seconds(cm_load64(member)) : json_null();
    case CM_OPTION_FRACTION:
        if (*(const double *)member == CM_AUTO)
            return json_string("auto");
        return *(const double *)member >= 0 || option->preset ? json_real(*(const double *)member)
                                                              : json_null();
    case CM_OPTION_CHOICE:
        return cm_load32(member) || option->preset
                   ? cm_json_text(cm_option_choice(option, cm_load32(member) - !option->preset))
                   : json_null();
    case CM_OPTION_CHOICES:
        return cm_load32(member) ? choices_json(option, cm_load32(member)) : json_null();
    case CM_OPTION_DELIMITER:
        return *(const char *)member ? json_stringn(member, 1) : json_null();
    case CM_OPTION_JOIN:
        return options->join_count ? joins_json(options) : json_null();
    case CM_OPTION_JOIN_KEY:
        return json_null();
    default:
        return cm_questions_setting(options, option->kind);
    }
}

static json_t *options_json(const cm_options *options, cm_option_effect effect, cm_error *err)
{
    json_t *object = json_object();
    for (cm_option_walk walk = cm_options_of(options->command); cm_option_next(&walk);) {
        json_t *value = walk.section->effect == effect ? value_json(options, walk.option) : json_null();
        if (json_is_null(value))
            continue;
        char key[64];
        snprintf(key, sizeof key, "%s%s", walk.option->name,
                 walk.option->kind == CM_OPTION_DURATION || walk.option->kind == CM_OPTION_WITHIN ? "_s"
                                                                                                  : "");
        for (char *dash = key; (dash = strchr(dash, '-'));)
            *dash = '_';
        if (json_object_set_new(object, key, value) != 0) {
            json_decref(object);
            cm_fail_memory(err);
            return NULL;
        }
    }
    return object;
}

json_t *cm_options_settings(const cm_options *options, cm_error *err)
{
    return options_json(options, CM_AFFECTS_RESULT, err);
}

json_t *cm_options_tuning(const cm_options *options, cm_error *err)
{
    return options_json(options, CM_AFFECTS_SPEED, err);
}

json_t *cm_options_given(const cm_options *options, cm_option_effect effect, cm_error *err)
{
    cm_options *plain = cm_options_new(cm_commands[options->command].name, err);
    json_t *defaults = plain ? options_json(plain, effect, err) : NULL, *value;
    json_t *given = options_json(options, effect, err);
    const char *key;
    json_object_foreach (defaults, key, value)
        if (json_equal(value, json_object_get(given, key)))
            json_object_del(given, key);
    json_decref(defaults);
    cm_options_free(plain);
    return given;
}
