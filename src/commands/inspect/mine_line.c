#include "commands/inspect/mine_line.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/shell.h"
#include "casemill/casemill.h"
#include "options/settings.h"

/* Whether the column's name can be typed, and finds just it. */
static bool answers_to_name(const cm_header *header, uint32_t column, cm_error *err)
{
    cm_text name = cm_header_name(header, column);
    for (size_t i = 0; i < name.length; i++)
        if (iscntrl((unsigned char)name.bytes[i]))
            return false;
    char *typed = cm_format(err, "%.*s", (int)name.length, name.bytes);
    uint32_t found;
    bool answers = typed && cm_column_find(header, typed, "", "", &found, &(cm_error){0}) && found == column;
    free(typed);
    return answers;
}

static void add_option(cm_buffer *line, const char *name, cm_error *err)
{
    cm_buffer_print(line, err, " --");
    for (; *name; name++)
        cm_buffer_print(line, err, "%c", *name == '_' ? '-' : *name);
}

static void add_column(const cm_header *header, cm_role role, uint32_t column, cm_buffer *line, cm_error *err)
{
    add_option(line, cm_role_option(role), err);
    if (answers_to_name(header, column, err))
        cm_append_shell_word(line, cm_header_name(header, column), err);
    else
        cm_buffer_print(line, err, " %u", column + 1);
}

bool cm_mine_line_guesses(const cm_layout *layout, cm_buffer *guesses, cm_error *err)
{
    for (cm_role role = 0; role < CM_ROLE_INSTANCE; role++) {
        const cm_role_columns *columns = cm_layout_role(layout, role);
        const bool told = columns->guessed && !cm_layout_is_presumed(layout, role);
        for (size_t part = 0; told && part < columns->count; part++)
            add_column(layout->header, role, columns->columns[part], guesses, err);
        if (columns->unsettled)
            cm_buffer_print(guesses, err, " --%s COL", cm_role_option(role));
    }
    return cm_ok(err);
}

static void add_setting(cm_buffer *line, const char *name, const json_t *value, cm_error *err)
{
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        const char *text = json_string_value(item);
        add_option(line, name, err);
        if (text)
            cm_append_shell_word(
                line, cm_text_of(strcmp(name, "delimiter") == 0 && *text == '\t' ? "tab" : text), err);
        else if (json_is_integer(item))
            cm_buffer_print(line, err, " %" JSON_INTEGER_FORMAT, json_integer_value(item));
    }
}

static void add_settings(cm_buffer *line, const cm_options *options, cm_option_effect effect, cm_error *err)
{
    json_t *given = cm_options_given(options, effect, err), *value;
    const char *name;
    json_object_foreach (given, name, value)
        if (strcmp(name, "json") != 0)
            add_setting(line, name, value, err);
    json_decref(given);
}

static void add_path(cm_buffer *line, const char *path, cm_error *err)
{
    char *word = cm_format(err, "%s%s", path[0] == '-' && path[1] ? "./" : "", path);
    if (word)
        cm_append_shell_word(line, cm_text_of(word), err);
    free(word);
}

bool cm_mine_line(const cm_options *options, cm_text guesses, cm_buffer *line, cm_error *err)
{
    cm_buffer_print(line, err, "casemill mine");
    for (size_t i = 0; i < options->inputs.count; i++)
        add_path(line, options->inputs.items[i], err);
    cm_buffer_append(line, guesses.bytes, guesses.length, err);
    add_settings(line, options, CM_AFFECTS_RESULT, err);
    add_settings(line, options, CM_AFFECTS_SPEED, err);
    return cm_buffer_print(line, err, " -o results") && cm_ok(err);
}
