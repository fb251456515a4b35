#include <stdio.h>

#include "base/json.h"
#include "options/table.h"
#include "report/data.h"

/* Folders are no business of those who are sent the page. A table to join has its path under "file". */
static void drop_folders(json_t *setting)
{
    for (size_t i = 0; i < json_array_size(setting); i++)
        drop_folders(json_array_get(setting, i));
    json_t *path = json_is_object(setting) ? json_object_get(setting, "file") : setting;
    if (json_is_string(path))
        json_string_set(path, basename(json_string_value(path)));
}

/* As summary.json has it. */
static void name_setting(const cm_option *option, char *key, size_t size)
{
    snprintf(key, size, "%s%s", option->name, option->kind == CM_OPTION_DURATION ? "_s" : "");
    for (char *dash = key; (dash = strchr(dash, '-'));)
        *dash = '_';
}

/* Writes a row for each option among `settings`, and takes the folders out of those that name files. */
static void write_options(cm_page_json *json, cm_command command, json_t *settings)
{
    cm_page_open_table(json, "options", "key option help");
    for (cm_option_walk walk = cm_options_of(command); cm_option_next(&walk);) {
        const cm_option *option = walk.option;
        char key[64];
        name_setting(option, key, sizeof key);
        json_t *setting = json_object_get(settings, key);
        if (!setting)
            continue;
        if (option->argument && strcmp(option->argument, "FILE") == 0)
            drop_folders(setting);
        cm_page_value(json, json_pack("[ss+s]", key, "--", option->name, option->help));
    }
    cm_page_close_table(json, 0);
}

void cm_page_settings(cm_page_json *json, const cm_findings *findings)
{
    const cm_options *options = findings->options;
    json_t *settings = findings->settings ? json_deep_copy(findings->settings) : json_object();
    write_options(json, options->command, settings);
    cm_page_key(json, "settings");
    cm_page_value(json, settings);
    cm_page_key(json, "version");
    cm_page_value(json, json_string(CM_VERSION));
    cm_page_key(json, "minCount");
    cm_page_count(json, options->min_count);
    cm_page_key(json, "minDependency");
    cm_page_value(json, json_real(options->min_dependency));
    cm_page_key(json, "minHandover");
    cm_page_value(json, options->min_handover < 0 ? json_null() : json_real(options->min_handover));
}
