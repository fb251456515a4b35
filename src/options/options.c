#include "casemill/casemill.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "base/nearest.h"
#include "options/questions.h"
#include "options/value.h"
#include "options/words.h"

static bool find_command(const char *name, cm_command *command, cm_error *err)
{
    cm_nearest nearest = {.typed = cm_text_of(name)};
    for (*command = 0; *command < CM_COMMAND_COUNT; ++*command) {
        if (strcmp(name, cm_commands[*command].name) == 0)
            return true;
        cm_nearest_offer(&nearest, cm_text_of(cm_commands[*command].name));
    }
    cm_shown shown = cm_show(nearest.typed);
    if (nearest.name.bytes)
        return cm_fail_usage(err, "there is no command %s; did you mean %s?", shown.text, nearest.name.bytes);
    return cm_fail_usage(err,
                         "%s is not a command. The command comes first, as in: casemill mine LOG -o DIR; "
                         "casemill --help lists them all",
                         shown.text);
}

static bool set_default(cm_options *options, const cm_option *option, cm_error *err)
{
    if (option->kind == CM_OPTION_DURATION)
        *(int64_t *)cm_option_member(options, option) = CM_UNSET;
    if (option->kind == CM_OPTION_FRACTION)
        *(double *)cm_option_member(options, option) = CM_UNSET;
    return !option->preset || cm_option_store(options, option, option->preset, err);
}

cm_options *cm_options_new(const char *command, cm_error *err)
{
    cm_options *options = cm_allocate(1, sizeof *options, err);
    bool ok = options && find_command(command, &options->command, err);
    for (cm_option_walk walk = CM_EVERY_OPTION; ok && cm_option_next(&walk);)
        ok = set_default(options, walk.option, err);
    if (ok)
        return options;
    cm_options_free(options);
    return NULL;
}

bool cm_options_add_input(cm_options *options, const char *path, cm_error *err)
{
    if (!*path)
        return cm_fail_usage(err, "the name of a log is empty");
    return cm_words_add(&options->inputs, path, err);
}

static bool refuse_foreign(const cm_options *options, const cm_option_walk *walk, cm_error *err)
{
    cm_buffer owners = {0};
    for (size_t i = 0; i < CM_COMMAND_COUNT; i++)
        if (cm_option_commands(walk) >> i & 1)
            cm_buffer_print(&owners, err, "%s%s", owners.length ? ", " : "", cm_commands[i].name);
    cm_error_set(err, CM_USAGE, "%s does not take --%s, which is an option of %s",
                 cm_commands[options->command].name, walk->option->name, owners.bytes);
    cm_buffer_free(&owners);
    return false;
}

static bool refuse_unknown(const cm_options *options, const char *name, cm_error *err)
{
    cm_nearest nearest = {.typed = cm_text_of(name)};
    for (cm_option_walk walk = cm_options_of(options->command); cm_option_next(&walk);)
        cm_nearest_offer(&nearest, cm_text_of(walk.option->name));
    if (nearest.name.bytes)
        return cm_fail_usage(err, "there is no option --%.64s; did you mean --%s?", name, nearest.name.bytes);
    return cm_fail_usage(err, "there is no option --%.64s; see casemill %s --help", name,
                         cm_commands[options->command].name);
}

bool cm_options_set(cm_options *options, const char *name, const char *value, cm_error *err)
{
    cm_option_walk walk = cm_option_named(name);
    if (!walk.option)
        return refuse_unknown(options, name, err);
    if (!cm_option_is_for(&walk, options->command))
        return refuse_foreign(options, &walk, err);
    return cm_option_store(options, walk.option, value, err) && cm_words_add(&options->given, name, err) &&
           cm_words_add(&options->given, value ? value : "", err);
}

void cm_options_free(cm_options *options)
{
    if (!options)
        return;
    for (cm_option_walk walk = CM_EVERY_OPTION; cm_option_next(&walk);) {
        void *member = cm_option_member(options, walk.option);
        if (walk.option->kind == CM_OPTION_TEXT)
            free(*(char **)member);
        if (walk.option->kind == CM_OPTION_WORDS || walk.option->kind == CM_OPTION_PAIRS)
            cm_words_free(member);
    }
    for (size_t i = 0; i < options->join_count; i++) {
        free(options->joins[i].file);
        cm_words_free(&options->joins[i].on);
    }
    free(options->joins);
    cm_questions_free(options);
    cm_options_free(options->next_set);
    cm_words_free(&options->inputs);
    cm_words_free(&options->given);
    free(options->command_line);
    free(options);
}
