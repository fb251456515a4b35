#include <stdio.h>

#include "cli/help.h"

/* Keeps roff from turning dashes and quotes into typographic ones, which a shell would not take. */
static void print_roff(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    for (; *text; text++)
        if (strchr("-'\\", *text))
            fputs(*text == '-' ? "\\-" : *text == '\'' ? "\\(aq" : "\\e", stdout);
        else
            putchar(*text);
    fputs(after, stdout);
}

static void print_command(const cm_command_entry *command)
{
    printf(".SS %s\n", command->name);
    print_roff("", command->description, "\n");
    for (size_t i = 0; i < CM_COUNT_OF(command->examples) && command->examples[i].line; i++) {
        print_roff(".PP\n.RS\n.EX\n# ", command->examples[i].purpose, "\n");
        print_roff("", command->examples[i].line, "\n.EE\n.RE\n");
    }
}

static void print_option(const cm_option_walk *walk)
{
    const cm_option *option = walk->option;
    printf(".TP\n");
    if (option->letter)
        printf("\\fB\\-%c\\fR, ", option->letter);
    print_roff("\\fB\\-\\-", option->name, "\\fR");
    if (option->argument)
        print_roff(" \\fI", option->argument, "\\fR");
    print_roff("\n", option->help, "");
    if (option->preset)
        print_roff(" (default: ", option->preset, ")");
    unsigned commands = cm_option_commands(walk);
    bool of_all = commands == (1U << CM_COMMAND_COUNT) - 1;
    for (unsigned i = 0; !of_all && i < CM_COMMAND_COUNT; i++)
        if (commands >> i & 1)
            printf("%s%s", commands & ((1U << i) - 1) ? ", " : ".\nFor ", cm_commands[i].name);
    printf(".\n");
}

void cm_print_manual_page(void)
{
    printf(".TH CASEMILL 1 \"\" \"casemill " CM_VERSION "\"\n.SH NAME\ncasemill \\- " CM_TAGLINE
           "\n.SH SYNOPSIS\n");
    for (size_t i = 0; i < CM_COMMAND_COUNT; i++) {
        printf("%s\\fBcasemill %s\\fR ", i ? ".br\n" : "", cm_commands[i].name);
        print_roff("", cm_commands[i].arguments, " [OPTIONS]\n");
    }
    printf(".SH DESCRIPTION\ncasemill finds out from an event log how a process really runs.\n" CM_LAUNCHING
           "\n");
    for (size_t i = 0; i < CM_COMMAND_COUNT; i++)
        print_command(&cm_commands[i]);
    printf(".SH OPTIONS\n");
    const cm_option_section *section = NULL;
    for (cm_option_walk walk = CM_EVERY_OPTION; cm_option_next(&walk); section = walk.section) {
        if (walk.section != section)
            print_roff(".SS ", walk.section->title, "\n");
        print_option(&walk);
    }
    printf(".SH EXIT STATUS\n" CM_EXIT_STATUSES "\n.SH SEE ALSO\n.BR mpirun (1),\n.BR srun (1),\n"
           "and the manual in share/doc/casemill.\n");
}
