#include "options/inquiry.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/memory.h"
#include "casemill/casemill.h"
#include "options/check.h"

bool cm_option_can_be_asked(const cm_option_walk *walk)
{
    return walk->section->effect == CM_AFFECTS_RESULT && !cm_option_takes_path(walk->option) &&
           (!cm_option_is_for(walk, CM_EXPLORE) || walk->option->per_question);
}

static bool check_asked(const cm_options *asked, cm_error *err)
{
    if (asked->inputs.count)
        return cm_fail_usage(err, "a question has only options and their values, and %s is neither",
                             cm_show(cm_text_of(asked->inputs.items[0])).text);
    for (size_t i = 0; i < asked->given.count; i += 2) {
        const cm_option_walk walk = cm_option_named(asked->given.items[i]);
        if (!cm_option_can_be_asked(&walk))
            return cm_fail_usage(err, "a question cannot have --%s%s", walk.option->name,
                                 cm_option_is_for(&walk, CM_EXPLORE) ? "; give it at the start" : "");
    }
    return true;
}

cm_options *cm_inquiry_parse(cm_command command, const cm_words *arguments, cm_error *err)
{
    char **words = cm_allocate(arguments->count + 3, sizeof *words, err);
    if (!words)
        return NULL;
    words[0] = "casemill";
    words[1] = (char *)cm_commands[command].name;
    for (size_t i = 0; i < arguments->count; i++)
        words[2 + i] = arguments->items[i];
    cm_options *asked = cm_options_parse((int)arguments->count + 2, words, err);
    free(words);
    if (asked && check_asked(asked, err))
        return asked;
    cm_options_free(asked);
    return NULL;
}

static bool was_given(const cm_options *options, const char *name)
{
    for (size_t i = 0; i < options->given.count; i += 2)
        if (strcmp(options->given.items[i], name) == 0)
            return true;
    return false;
}

/* At the start, --keep says which columns to hold. To a question it means something else. */
static bool carries_over(const cm_option_walk *walk)
{
    return strcmp(walk->option->name, "keep") != 0;
}

static bool concerns_model(const cm_option_walk *walk)
{
    return cm_option_is_for(walk, CM_CHECK) && !cm_option_is_for(walk, CM_MINE);
}

/* Sets the option that `from` was given at this place, if the command takes it. */
static void repeat(cm_options *options, const cm_options *from, size_t place, cm_error *err)
{
    const cm_option_walk walk = cm_option_named(from->given.items[place]);
    if (cm_ok(err) && cm_option_is_for(&walk, options->command))
        cm_options_set(options, walk.option->name,
                       walk.option->argument ? from->given.items[place + 1] : NULL, err);
}

cm_options *cm_inquiry_options(cm_command command, const cm_options *start, const cm_options *asked,
                               const char *model, cm_error *err)
{
    cm_options *options = cm_options_new(cm_commands[command].name, err);
    if (!options)
        return NULL;
    for (size_t i = 0; i < start->inputs.count; i++)
        cm_options_add_input(options, start->inputs.items[i], err);
    for (size_t i = 0; i < start->given.count; i += 2) {
        const cm_option_walk walk = cm_option_named(start->given.items[i]);
        if (carries_over(&walk) && !was_given(asked, walk.option->name) && !(model && concerns_model(&walk)))
            repeat(options, start, i, err);
    }
    for (size_t i = 0; i < asked->given.count; i += 2)
        repeat(options, asked, i, err);
    if (model)
        cm_options_set(options, "model", model, err);
    options->command_line = cm_format(err, "%s", asked->command_line);
    options->is_inquiry = true;
    if (cm_ok(err) && cm_options_check(options, err))
        return options;
    cm_options_free(options);
    return NULL;
}

static void append_given(json_t **words, const cm_options *start, bool of_model)
{
    for (size_t i = 0; i < start->given.count; i += 2) {
        const cm_option_walk walk = cm_option_named(start->given.items[i]);
        const bool is_wanted = of_model ? concerns_model(&walk) : cm_option_is_for(&walk, CM_MINE);
        if (!is_wanted || !carries_over(&walk) || walk.section->effect != CM_AFFECTS_RESULT)
            continue;
        cm_json_append(words, json_sprintf("--%s", walk.option->name));
        if (walk.option->argument)
            cm_json_append(words, cm_json_string(start->given.items[i + 1]));
    }
}

json_t *cm_start_arguments(const cm_options *start)
{
    json_t *words = json_array();
    for (size_t i = 0; i < start->inputs.count; i++)
        cm_json_append(&words, cm_json_string(start->inputs.items[i]));
    append_given(&words, start, false);
    return words;
}

json_t *cm_start_model_arguments(const cm_options *start)
{
    json_t *words = json_array();
    append_given(&words, start, true);
    return words;
}
