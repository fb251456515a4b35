#include <stdio.h>

#include "cli/help.h"

/* A branch of `case $previous in`. Where it offers nothing, bash completes file names. */
static void print_values(const cm_option *option)
{
    bool is_choice = option->kind == CM_OPTION_CHOICE || option->kind == CM_OPTION_CHOICES;
    if (cm_option_takes_path(option))
        return;
    printf("    --%s) compopt +o default 2>/dev/null; words='", option->name);
    cm_text word;
    for (unsigned i = 0; is_choice && (word = cm_option_choice(option, i)).bytes; i++)
        printf("%.*s ", (int)word.length, word.bytes);
    printf("' ;;\n");
}

static void print_options(cm_command command)
{
    printf("        %s) words='", cm_commands[command].name);
    for (cm_option_walk walk = cm_options_of(command); cm_option_next(&walk);)
        printf("--%s ", walk.option->name);
    printf("' ;;\n");
}

void cm_print_completion(void)
{
    printf("# Bash completion for casemill\n_casemill() {\n"
           "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=''\n"
           "    if ((COMP_CWORD == 1)); then\n        words='");
    for (size_t i = 0; i < CM_COMMAND_COUNT; i++)
        printf("%s ", cm_commands[i].name);
    printf("--help --version'\n    elif [[ $current == -* ]]; then\n        case ${COMP_WORDS[1]} in\n");
    for (cm_command command = 0; command < CM_COMMAND_COUNT; command++)
        print_options(command);
    printf("        esac\n    fi\n    case $previous in\n");
    for (cm_option_walk walk = CM_EVERY_OPTION; cm_option_next(&walk);)
        if (walk.option->argument)
            print_values(walk.option);
    printf("    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n}\n"
           "complete -o default -F _casemill casemill\n");
}
