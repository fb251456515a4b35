#include "cli/help.h"

#include <stdio.h>

#define WIDTH 100
#define HELP_COLUMN 27

/* Prints words from `column` on, going on at `indent` where a line is full. Returns the column it reached. */
static int print_wrapped(const char *text, int column, int indent)
{
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column > indent && column + 1 + length > WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length + (text[length] == ' ');
    }
    return column;
}

static void print_option(const cm_option *option)
{
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("  ");
    column += printf("--%s%s%s", option->name, option->argument ? " " : "",
                     option->argument ? option->argument : "");
    if (column + 2 > HELP_COLUMN)
        column = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - column, "");
    column = print_wrapped(option->help, HELP_COLUMN, HELP_COLUMN);
    if (option->preset) {
        char preset[64];
        snprintf(preset, sizeof preset, "(default: %s)", option->preset);
        print_wrapped(preset, column, HELP_COLUMN);
    }
    printf("\n");
}

static void print_examples(const cm_command_entry *command)
{
    printf("\nExamples\n");
    for (size_t i = 0; i < CM_COUNT_OF(command->examples) && command->examples[i].line; i++)
        printf("  # %s\n  %s\n", command->examples[i].purpose, command->examples[i].line);
}

static void print_first_options(void)
{
    static const char *const first[] = {"output", "case", "activity", "time", "resource"};
    printf("\nMost jobs need only these, and the last four only for unusual headers (see casemill inspect "
           "LOG)\n");
    for (size_t i = 0; i < CM_COUNT_OF(first); i++)
        for (cm_option_walk walk = cm_options_of(CM_MINE); cm_option_next(&walk);)
            if (strcmp(walk.option->name, first[i]) == 0)
                print_option(walk.option);
}

void cm_print_overview(void)
{
    printf("casemill: " CM_TAGLINE "\n" CM_LAUNCHING "\n\nUsage: casemill COMMAND [ARGUMENTS]\n\n");
    for (const cm_command_entry *command = cm_commands; command < cm_commands + CM_COMMAND_COUNT; command++)
        printf("  %-10s%-34s%s\n", command->name, command->arguments, command->summary);
    print_examples(&cm_commands[CM_MINE]);
    printf("\n  casemill COMMAND --help     a command's options and examples\n"
           "  casemill --version\n"
           "  casemill --man-page         the manual page, for man -l -\n"
           "  casemill --bash-completion  the completion script\n"
           "  casemill --explore-options  what explore and its questions take, as JSON\n\n");
    print_wrapped("Exit status: " CM_EXIT_STATUSES, 0, 0);
    printf("\n");
}

void cm_print_help(cm_command command)
{
    const cm_command_entry *entry = &cm_commands[command];
    printf("Usage: casemill %s %s [OPTIONS]\n\n", entry->name, entry->arguments);
    print_wrapped(entry->description, 0, 0);
    printf("\n");
    if (command == CM_MINE)
        print_first_options();
    print_examples(entry);
    const cm_option_section *section = NULL;
    for (cm_option_walk walk = cm_options_of(command); cm_option_next(&walk); section = walk.section) {
        if (walk.section != section)
            printf("\n%s\n", walk.section->title);
        print_option(walk.option);
    }
}
