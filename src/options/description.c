#include "options/description.h"

#include "base/json.h"
#include "options/inquiry.h"

/* "explore" stands for its start, and the others for questions. */
static json_t *commands_of(const cm_option_walk *walk)
{
    static const cm_command commands[] = {CM_EXPLORE, CM_MINE, CM_CHECK, CM_CONVERT};
    json_t *names = json_array();
    for (size_t i = 0; i < CM_COUNT_OF(commands); i++)
        if (cm_option_is_for(walk, commands[i]) &&
            (commands[i] == CM_EXPLORE || cm_option_can_be_asked(walk)))
            cm_json_append(&names, json_string(cm_commands[commands[i]].name));
    return names;
}

static const char *owner_of(cm_option_kind kind)
{
    return kind == CM_OPTION_JOIN_KEY                             ? "join"
           : kind == CM_OPTION_WITHIN                             ? "between"
           : kind == CM_OPTION_BANDS || kind == CM_OPTION_COMPARE ? "by"
                                                                  : NULL;
}

static bool repeats(cm_option_kind kind)
{
    return kind == CM_OPTION_WORDS || kind == CM_OPTION_PAIRS || kind == CM_OPTION_CHOICES ||
           kind >= CM_OPTION_JOIN;
}

static bool reads_columns(const cm_option *option)
{
    return option->argument ? cm_text_starts_with(cm_text_of(option->argument), "COL")
                            : option->offset == offsetof(cm_options, drivers);
}

static json_t *describe(const cm_option_walk *walk, json_t *commands)
{
    const cm_option *option = walk->option;
    const cm_json_member members[] = {
        {"name", json_string(option->name)},
        {"argument", cm_json_string(option->argument)},
        {"values", cm_json_count((uint64_t)(option->argument != NULL) + cm_option_takes_two(option))},
        {"repeats", json_boolean(repeats(option->kind))},
        {"selects", json_boolean(walk->section == cm_option_named("with").section)},
        {"reads_columns", json_boolean(reads_columns(option))},
        {"belongs_to", cm_json_string(owner_of(option->kind))},
        {"help", json_string(option->help)},
        {"preset", cm_json_string(option->preset)},
        {"commands", json_incref(commands)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

json_t *cm_describe_options(void)
{
    json_t *options = json_array();
    for (cm_option_walk walk = CM_EVERY_OPTION; cm_option_next(&walk);) {
        json_t *commands = commands_of(&walk);
        if (json_array_size(commands))
            cm_json_append(&options, describe(&walk, commands));
        json_decref(commands);
    }
    return options;
}
