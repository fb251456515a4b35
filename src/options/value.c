#include "options/value.h"

#include <ctype.h>

#include "base/memory.h"
#include "base/number.h"
#include "options/filter_sets.h"
#include "options/questions.h"
#include "options/words.h"

static bool refuse(const cm_option *option, const char *value, const char *wanted, cm_error *err)
{
    return cm_fail_usage(err, "--%s takes %s, not %s", option->name, wanted, cm_show(cm_text_of(value)).text);
}

static bool refuse_range(const cm_option *option, const char *value, cm_error *err)
{
    cm_shown shown = cm_show(cm_text_of(value));
    if (option->most)
        return cm_fail_usage(err, "--%s must be from %s to %s, not %s", option->name, option->least,
                             option->most, shown.text);
    return cm_fail_usage(err, "--%s must be at least %s, not %s", option->name, option->least, shown.text);
}

static bool store_integer(uint64_t *member, const cm_option *option, const char *value, cm_error *err)
{
    bool is_size = option->kind == CM_OPTION_SIZE, is_limit = option->kind == CM_OPTION_LIMIT;
    bool (*parse)(const char *, uint64_t *) = is_size ? cm_parse_size : cm_parse_count;
    uint64_t number = CM_ALL_VARIANTS, limit;
    if (!(is_limit && cm_text_equal_folded(cm_text_of(value), cm_text_of("all"))) && !parse(value, &number))
        return refuse(option, value,
                      is_size    ? "a size such as 512M or 4G"
                      : is_limit ? "a whole number or all"
                                 : "a whole number",
                      err);
    if ((option->least && parse(option->least, &limit) && number < limit) ||
        (option->most && parse(option->most, &limit) && number > limit))
        return refuse_range(option, value, err);
    *member = number;
    return true;
}

static bool store_fraction(double *member, const cm_option *option, const char *value, cm_error *err)
{
    bool takes_auto = cm_option_choice(option, 1).length > 0;
    if (takes_auto && cm_text_equal_folded(cm_text_of(value), cm_text_of("auto"))) {
        *member = CM_AUTO;
        return true;
    }
    double number, limit;
    if (!cm_parse_fraction(value, &number))
        return refuse(option, value, takes_auto ? "a number such as 0.2, or auto" : "a number such as 0.5",
                      err);
    if ((option->least && cm_parse_fraction(option->least, &limit) && number < limit) ||
        (option->most && cm_parse_fraction(option->most, &limit) && number > limit))
        return refuse_range(option, value, err);
    *member = number;
    return true;
}

_Static_assert(sizeof(cm_lifecycle) == sizeof(unsigned), "choices are stored as unsigned numbers");

static bool store_choice(unsigned *member, const cm_option *option, const char *value, cm_error *err)
{
    cm_text word;
    for (unsigned i = 0; (word = cm_option_choice(option, i)).bytes; i++)
        if (cm_text_equal_folded(word, cm_text_of(value))) {
            *member = option->kind == CM_OPTION_CHOICES ? *member | 1U << i : i + !option->preset;
            return true;
        }
    return refuse(option, value, option->argument, err);
}

static bool store_delimiter(char *member, const cm_option *option, const char *value, cm_error *err)
{
    static const char *const names[][2] = {{"tab", "\t"}, {"\\t", "\t"}, {"comma", ","}, {"semicolon", ";"},
                                           {"bar", "|"},  {"pipe", "|"}, {"space", " "}};
    for (size_t i = 0; i < CM_COUNT_OF(names); i++)
        if (cm_text_equal_folded(cm_text_of(value), cm_text_of(names[i][0])))
            value = names[i][1];
    if (strlen(value) != 1 || strchr("\"\r\n", *value) || (unsigned char)*value > 0x7f)
        return refuse(option, value, "tab, or one ASCII character other than a quote or a line end", err);
    *member = *value;
    return true;
}

/* A second value is refused: who gives --rename twice expects more than that the first is forgotten. */
static bool store_text(char **member, const cm_option *option, const char *value, cm_error *err)
{
    if (*member && strcmp(*member, value) != 0)
        return cm_fail_usage(err, "--%s takes one value, but got %s and %s", option->name,
                             cm_show(cm_text_of(*member)).text, cm_show(cm_text_of(value)).text);
    if (!*member)
        *member = cm_format(err, "%s", value);
    return *member != NULL;
}

bool cm_option_store_duration(cm_options *options, const cm_option *option, const char *value,
                              int64_t *duration, cm_error *err)
{
    if (!cm_parse_duration(value, duration))
        return refuse(option, value, "a duration with a unit, such as 30s, 90m, 36h or 14d", err);
    /* The time between checkpoints is no working time. Among the units, only "second" has a d within it. */
    for (const char *unit = value;
         duration != &options->checkpoint_every && (unit = strpbrk(unit + 1, "dDwW"));)
        if (!isalpha((unsigned char)unit[-1]))
            options->given_in_days = option->name;
    return true;
}

static bool add_join(cm_options *options, cm_error *err)
{
    size_t capacity = options->join_count;
    if (!CM_RESERVE(options->joins, capacity, options->join_count + 1, err))
        return false;
    options->joins[options->join_count++] = (cm_join_option){0};
    return true;
}

/* The first table's --on may also come before its --join. */
static bool store_join(cm_options *options, const cm_option *option, const char *value, cm_error *err)
{
    bool is_key = option->kind == CM_OPTION_JOIN_KEY;
    if (is_key && !strchr(value, '='))
        return refuse(option, value, "a column of the log, =, and a column of the table", err);
    bool continues = options->join_count && (is_key || !options->joins[options->join_count - 1].file);
    if (!continues && !add_join(options, err))
        return false;
    cm_join_option *join = &options->joins[options->join_count - 1];
    return is_key ? cm_words_add(&join->on, value, err) : store_text(&join->file, option, value, err);
}

bool cm_option_store(cm_options *options, const cm_option *option, const char *value, cm_error *err)
{
    void *member = cm_option_member(option->in_set ? cm_last_filter_set(options) : options, option);
    if (!option->argument && value)
        return refuse(option, value, "no value", err);
    /* The cases without a value are a group too, which can be compared. */
    if (option->argument && (!value || (!*value && option->kind != CM_OPTION_COMPARE)))
        return cm_fail_usage(err, "--%s needs a value: --%s %s", option->name, option->name,
                             option->argument);
    switch (option->kind) {
    case CM_OPTION_AND:
        return cm_add_filter_set(options, err);
    case CM_OPTION_SWITCH:
        *(bool *)member = true;
        return true;
    case CM_OPTION_TEXT:
        return store_text(member, option, value, err);
    case CM_OPTION_WORDS:
    case CM_OPTION_PAIRS:
        return cm_words_add(member, value, err);
    case CM_OPTION_COUNT:
    case CM_OPTION_LIMIT:
    case CM_OPTION_SIZE:
        return store_integer(member, option, value, err);
    case CM_OPTION_DURATION:
        return cm_option_store_duration(options, option, value, member, err);
    case CM_OPTION_FRACTION:
        return store_fraction(member, option, value, err);
    case CM_OPTION_CHOICE:
    case CM_OPTION_CHOICES:
        return store_choice(member, option, value, err);
    case CM_OPTION_DELIMITER:
        return store_delimiter(member, option, value, err);
    case CM_OPTION_JOIN:
    case CM_OPTION_JOIN_KEY:
        return store_join(options, option, value, err);
    default:
        return cm_questions_store(options, option, value, err);
    }
}
