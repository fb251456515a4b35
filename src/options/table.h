/* Every command and option, described once. Parsing, defaults, help, the manual page, completion and the
 * saved settings all come from here. */
#pragma once

#include "base/text.h"
#include "options/options.h"

#define CM_COMMAND_COUNT (CM_GENERATE + 1)

typedef struct {
    const char *name, *arguments, *summary, *description;
    struct {
        const char *purpose, *line;
    } examples[5]; /* up to the first without a line */
} cm_command_entry;

extern const cm_command_entry cm_commands[CM_COMMAND_COUNT];

/* How a value is read, and the type of its member of cm_options. */
typedef enum {
    CM_OPTION_SWITCH,    /* bool */
    CM_OPTION_AND,       /* adds a set of filters; takes no value */
    CM_OPTION_TEXT,      /* char * */
    CM_OPTION_WORDS,     /* cm_words: may be repeated */
    CM_OPTION_PAIRS,     /* cm_words: takes two values, and may be repeated */
    CM_OPTION_COUNT,     /* uint64_t */
    CM_OPTION_LIMIT,     /* uint64_t: a count, or "all" */
    CM_OPTION_SIZE,      /* uint64_t */
    CM_OPTION_DURATION,  /* int64_t, CM_UNSET unless given */
    CM_OPTION_FRACTION,  /* double, CM_UNSET unless given; with the argument F|auto also CM_AUTO */
    CM_OPTION_CHOICE,    /* an enum, in the order of the argument's words; from 1 if it has no preset */
    CM_OPTION_CHOICES,   /* unsigned: a bit for each of the argument's words; may be repeated */
    CM_OPTION_DELIMITER, /* char */
    CM_OPTION_JOIN,      /* adds to `joins` */
    CM_OPTION_JOIN_KEY,  /* adds to the last of `joins` */
    CM_OPTION_BETWEEN,   /* adds to `milestones`; takes two values */
    CM_OPTION_WITHIN,    /* completes the last of them */
    CM_OPTION_BY,        /* adds to `groupings` */
    CM_OPTION_BANDS,     /* completes the last of them */
    CM_OPTION_COMPARE,   /* likewise; takes two values */
} cm_option_kind;

/* Whether an option is saved in summary.json, in metrics.json, or not at all. */
typedef enum { CM_AFFECTS_RESULT, CM_AFFECTS_SPEED, CM_AFFECTS_NEITHER } cm_option_effect;

typedef struct {
    const char *name;
    const char *argument; /* as help shows it: COL, FILE, stop|skip. NULL for a switch */
    cm_option_kind kind;
    size_t offset;
    const char *help;
    const char *preset;       /* the default, as a user would type it */
    const char *least, *most; /* the limits of a number, likewise */
    unsigned only;            /* a bit for each command that takes it; 0: those of its section */
    bool in_set;              /* it is stored in the last set of filters */
    char letter;
    bool per_question; /* explore takes it at its start, and a question may give it anew */
} cm_option;

static inline bool cm_option_takes_two(const cm_option *option)
{
    return option->kind == CM_OPTION_PAIRS || option->kind == CM_OPTION_BETWEEN ||
           option->kind == CM_OPTION_COMPARE;
}

typedef struct {
    const char *title;
    unsigned commands;
    cm_option_effect effect;
    const cm_option *options;
    size_t count;
} cm_option_section;

/* A walk over the options of some commands, in the order of the help:
 *     for (cm_option_walk walk = cm_options_of(command); cm_option_next(&walk);) */
typedef struct {
    unsigned commands;
    const cm_option_section *section;
    const cm_option *option;
} cm_option_walk;

#define CM_EVERY_OPTION ((cm_option_walk){.commands = ~0U})

static inline cm_option_walk cm_options_of(cm_command command)
{
    return (cm_option_walk){.commands = 1U << command};
}

bool cm_option_next(cm_option_walk *walk);

/* A bit for each command that takes the option at which the walk stands. */
static inline unsigned cm_option_commands(const cm_option_walk *walk)
{
    return walk->option->only ? walk->option->only : walk->section->commands;
}

/* A walk that stands at the option of this name, or one without an option. */
cm_option_walk cm_option_named(const char *name);

static inline bool cm_option_is_for(const cm_option_walk *walk, cm_command command)
{
    return cm_option_commands(walk) >> command & 1;
}

bool cm_option_takes_path(const cm_option *option);

/* A choice's word with this index, or one without bytes past the last. */
cm_text cm_option_choice(const cm_option *option, unsigned index);
