/* From a command line to options. */
#include "casemill/casemill.h"

#include <getopt.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/shell.h"
#include "options/table.h"

/* getopt_long returns a letter, or this plus the option's index. */
#define FIRST_LONG 256
#define MOST_OPTIONS 128

/* Options of other commands are in it too, so that their refusal can say where they belong. */
typedef struct {
    const cm_option *options[MOST_OPTIONS];
    struct option longs[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
} getopt_table;

static void fill_table(getopt_table *table)
{
    /* "-" keeps the arguments in their order, and ":" keeps getopt from printing. */
    char *letter = stpcpy(table->letters, "-:");
    int count = 0;
    for (cm_option_walk walk = CM_EVERY_OPTION; count < MOST_OPTIONS && cm_option_next(&walk); count++) {
        const cm_option *option = table->options[count] = walk.option;
        table->longs[count] = (struct option){
            option->name, option->argument ? required_argument : no_argument, NULL, FIRST_LONG + count};
        if (option->letter)
            *letter++ = option->letter;
        if (option->letter && option->argument)
            *letter++ = ':';
    }
}

static const cm_option *option_of(const getopt_table *table, int code)
{
    if (code >= FIRST_LONG)
        return table->options[code - FIRST_LONG];
    for (size_t i = 0; code && table->longs[i].name; i++)
        if (table->options[i]->letter == code)
            return table->options[i];
    return NULL;
}

static bool is_long_name(const getopt_table *table, const char *name)
{
    for (size_t i = 0; table->longs[i].name; i++)
        if (strcmp(name, table->longs[i].name) == 0)
            return true;
    return false;
}

/* In "--case --activity Step" the value of --case was forgotten. A value can still be --case=--activity. */
static bool is_option(const getopt_table *table, const char *word)
{
    if (word[0] == '-' && word[1] != '-')
        return word[1] && !word[2] && option_of(table, (unsigned char)word[1]);
    return word[0] == '-' && is_long_name(table, word + 2);
}

/* Hands a word that getopt refused to cm_options_set, which knows what is wrong with it. */
static bool refuse_word(cm_options *options, const getopt_table *table, const char *word, cm_error *err)
{
    const cm_option *known = option_of(table, optopt);
    const char *equals = strchr(word, '=');
    if (word[1] != '-' && !known)
        return cm_fail_usage(
            err,
            "there is no option %s; long options start with two dashes, and casemill %s --help lists them",
            cm_show(cm_text_of(word)).text, cm_commands[options->command].name);
    char *name = known ? cm_format(err, "%s", known->name)
                       : cm_format(err, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    if (name)
        cm_options_set(options, name, equals ? equals + 1 : NULL, err);
    free(name);
    return false;
}

static bool take_option(cm_options *options, const getopt_table *table, const cm_option *option, int argc,
                        char *const argv[], cm_error *err)
{
    bool forgotten = optarg && optarg == argv[optind - 1] && is_option(table, optarg);
    if (!cm_options_set(options, option->name, forgotten ? NULL : optarg, err))
        return false;
    if (!cm_option_takes_two(option))
        return true;
    bool has_second = optind < argc && !is_option(table, argv[optind]);
    return cm_options_set(options, option->name, has_second ? argv[optind++] : NULL, err);
}

/* argv[0] is the command. */
static bool take_arguments(cm_options *options, int argc, char *const argv[], cm_error *err)
{
    getopt_table table = {0};
    fill_table(&table);
    optind = 0; /* makes getopt start afresh */
    for (bool ok = true; ok;) {
        const char *word = CM_MAX(optind, 1) < argc ? argv[CM_MAX(optind, 1)] : "";
        int code = getopt_long(argc, argv, table.letters, table.longs, NULL);
        if (code == -1)
            break;
        if (code == 1)
            ok = cm_options_add_input(options, optarg, err);
        else if (code == '?' || code == ':')
            ok = refuse_word(options, &table, word, err);
        else if (word[1] != '-' && is_long_name(&table, word + 1)) /* or -output would mean -o utput */
            ok = cm_fail_usage(err, "long options start with two dashes: -%s", word);
        else
            ok = take_option(options, &table, option_of(&table, code), argc, argv, err);
    }
    for (int i = optind; cm_ok(err) && i < argc; i++)
        cm_options_add_input(options, argv[i], err);
    return cm_ok(err);
}

static bool keep_command_line(cm_options *options, int argc, char *const argv[], cm_error *err)
{
    cm_buffer line = {0};
    for (int i = 0; i < argc; i++)
        cm_append_shell_word(&line, cm_text_of(argv[i]), err);
    cm_buffer_append(&line, "", 1, err);
    options->command_line = line.bytes;
    return cm_ok(err);
}

cm_options *cm_options_parse(int argc, char *const argv[], cm_error *err)
{
    if (argc < 2) {
        cm_error_set(err, CM_USAGE,
                     "name a command, as in: casemill mine LOG -o DIR; casemill --help lists them all");
        return NULL;
    }
    cm_options *options = cm_options_new(argv[1], err);
    if (options && take_arguments(options, argc - 1, argv + 1, err) &&
        keep_command_line(options, argc, argv, err))
        return options;
    cm_options_free(options);
    return NULL;
}
