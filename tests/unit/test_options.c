#include "support.h"

#include "casemill/casemill.h"
#include "options/check.h"
#include "options/settings.h"
#include "options/table.h"

#define PARSE(err, ...) parse((char *[]){"casemill", __VA_ARGS__, NULL}, err)

static cm_options *parse(char **argv, cm_error *err)
{
    int argc = 0;
    while (argv[argc])
        argc++;
    return cm_options_parse(argc, argv, err);
}

TEST(what_is_not_given_has_its_default)
{
    cm_error err = {0};
    cm_options *options = PARSE(&err, "mine", "log.csv", "-o", "out");
    assert_true(cm_options_check(options, &err));
    assert_true(options->min_count == 1 && options->min_dependency == 0.5 && options->variants == 1000);
    assert_true(options->min_handover == CM_UNSET && options->max_duration == CM_UNSET);
    assert_true(options->max_record == 16 * CM_MIB && options->checkpoint_every == 600000000 &&
                !options->memory);
    cm_options_free(options);
}

TEST(values_reach_their_members)
{
    cm_error err = {0};
    cm_options *options = PARSE(&err, "mine", "a.csv", "--follows", "x", "-y", "b.csv", "-fqoout", "--on=k=1",
                                "--join", "t.csv", "--join", "u.csv", "--on", "l=1", "--on", "m=2", "--miner",
                                "Inductive", "--variants", "all", "--delimiter", "tab", "--min-dependency",
                                "-1", "--lifecycle", "pair", "--with=--force", "--", "--c.csv");
    assert_string_equal(err.message, "");
    assert_true(cm_options_check(options, &err));
    assert_int_equal(options->inputs.count, 3);
    assert_string_equal(options->inputs.items[2], "--c.csv");
    assert_string_equal(options->follows.items[1], "-y");
    assert_string_equal(options->with.items[0], "--force");
    assert_string_equal(options->output, "out");
    assert_true(options->force && options->quiet && options->delimiter == '\t' &&
                options->min_dependency == -1);
    assert_true(options->join_count == 2 && options->joins[0].on.count == 1 &&
                options->joins[1].on.count == 2);
    assert_true(options->miners == CM_MINER_INDUCTIVE && options->lifecycle == CM_LIFECYCLE_PAIR);
    assert_true(options->variants == CM_ALL_VARIANTS);
    cm_options_free(options);
}

static const char *sample_value(const cm_option *option)
{
    switch (option->kind) {
    case CM_OPTION_SWITCH:
    case CM_OPTION_AND:
        return NULL;
    case CM_OPTION_JOIN_KEY:
        return "a=b";
    case CM_OPTION_SIZE:
        return "17M";
    case CM_OPTION_DURATION:
    case CM_OPTION_WITHIN:
        return "7s";
    case CM_OPTION_FRACTION:
        return "0.7";
    case CM_OPTION_CHOICE:
    case CM_OPTION_CHOICES:
        return strrchr(option->argument, '|') + 1;
    default:
        return "7";
    }
}

/* The option that this one belongs to, or NULL. */
static const char *owner_of(cm_option_kind kind)
{
    return kind == CM_OPTION_JOIN_KEY                             ? "join"
           : kind == CM_OPTION_WITHIN                             ? "between"
           : kind == CM_OPTION_BANDS || kind == CM_OPTION_COMPARE ? "by"
                                                                  : NULL;
}

/* A checkpoint is refused by its settings, so none may be missing there, and no tuning may be among them. */
TEST(an_option_changes_the_settings_exactly_if_it_affects_the_result)
{
    cm_error err = {0};
    for (cm_command command = 0; command < CM_COMMAND_COUNT; command++)
        for (cm_option_walk walk = cm_options_of(command); cm_option_next(&walk);) {
            cm_options *options = cm_options_new(cm_commands[command].name, &err);
            const char *owner = owner_of(walk.option->kind);
            assert_true(!owner || cm_options_set(options, owner, "x", &err));
            json_t *before = cm_options_settings(options, &err);
            assert_true(cm_options_set(options, walk.option->name, sample_value(walk.option), &err));
            json_t *after = cm_options_settings(options, &err);
            assert_int_equal(!json_equal(before, after), walk.section->effect == CM_AFFECTS_RESULT);
            json_decref(before);
            json_decref(after);
            cm_options_free(options);
        }
}

TEST(random_command_lines_are_taken_or_refused_with_a_message)
{
    static char *const words[] = {
        "-o",    "-f",          "-",        "--",  "-x", "-fx", "--follows", "--join", "--on",  "a=b",
        "--min", "--min-count", "--force=", "--=", "",   "1",   "\xff",      "--\xff", "-\xff", "--time"};
    uint64_t seed = 1;
    for (int round = 0; round < 3000; round++) {
        char *argv[9] = {"casemill", (char *)cm_commands[random_below(&seed, CM_COMMAND_COUNT)].name};
        for (size_t i = 2, count = 2 + random_below(&seed, 7); i < count; i++)
            argv[i] = words[random_below(&seed, CM_COUNT_OF(words))];
        cm_error err = {0};
        cm_options *options = parse(argv, &err);
        bool taken = options && cm_options_check(options, &err);
        assert_int_equal(err.status, taken ? CM_OK : CM_USAGE);
        assert_true(taken == !err.message[0]);
        cm_options_free(options);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_not_given_has_its_default),
        cmocka_unit_test(values_reach_their_members),
        cmocka_unit_test(an_option_changes_the_settings_exactly_if_it_affects_the_result),
        cmocka_unit_test(random_command_lines_are_taken_or_refused_with_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
