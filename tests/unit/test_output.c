#include "support.h"

#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files/output.h"
#include "files/tree.h"

static const cm_observer deaf = {0};
static char folder[64];

static int enter_new_folder(void **state)
{
    (void)state;
    strcpy(folder, P_tmpdir "/casemill-test-XXXXXX");
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_folder(void **state)
{
    (void)state;
    cm_remove_tree(folder);
    return chdir("/");
}

static size_t count_files(const char *pattern)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static off_t size_of(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : -1;
}

static cm_output begin(const cm_options *options, cm_output_kind kind, const char *content)
{
    cm_error err = {0};
    cm_output output;
    assert_true(cm_output_begin(&output, options, kind, &err));
    assert_true(
        cm_output_write(&output, kind == CM_OUTPUT_FILE ? NULL : "deep/file", cm_text_of(content), &err));
    return output;
}

TEST(a_file_changes_only_at_the_commit)
{
    cm_error err = {0};
    const cm_options options = {.output = "log.csv", .force = true};
    cm_output output = begin(&options, CM_OUTPUT_FILE, "one");
    assert_int_equal(size_of("log.csv"), -1);
    assert_true(cm_output_commit(&output, &deaf, &err));

    output = begin(&options, CM_OUTPUT_FILE, "discarded");
    cm_output_discard(&output);
    output = begin(&options, CM_OUTPUT_FILE, "three");
    assert_int_equal(size_of("log.csv"), 3);
    assert_true(cm_output_commit(&output, &deaf, &err));
    assert_int_equal(size_of("log.csv"), 5);

    output = begin(&options, CM_OUTPUT_FOLDER, "folder");
    assert_true(cm_output_commit(&output, &deaf, &err));
    assert_int_equal(size_of("log.csv/deep/file"), 6);
    assert_int_equal(count_files(".c*"), 0);
}

TEST(the_later_of_two_runs_does_not_overwrite_the_earlier)
{
    cm_error err = {0};
    const cm_options options = {.output = "out"};
    cm_output first = begin(&options, CM_OUTPUT_FOLDER, "first"),
              second = begin(&options, CM_OUTPUT_FOLDER, "second");
    assert_true(cm_output_commit(&first, &deaf, &err));
    assert_false(cm_output_commit(&second, &deaf, &err));
    assert_int_equal(size_of("out/deep/file"), 5);
    assert_int_equal(count_files(".c*"), 0);
}

TEST(what_a_killed_run_left_is_swept)
{
    const cm_options killed = {.output = "killed"}, next = {.output = "next"};
    for (int i = 0; i < 3; i++) {
        pid_t child = fork();
        if (child == 0) {
            begin(&killed, CM_OUTPUT_FOLDER, "half");
            raise(SIGKILL);
        }
        waitpid(child, NULL, 0);
        assert_int_equal(count_files(".c*"), 1);
    }
    cm_output output = begin(&next, CM_OUTPUT_FILE, "");
    cm_output_discard(&output);
    assert_int_equal(count_files(".c*") + count_files("*"), 0);
}

TEST(only_files_and_folders_are_replaced)
{
    assert_int_equal(mkfifo("pipe", 0600) | mkdir("folder", 0700), 0);
    char *const names[] = {"pipe", "pipe/below", "folder", "absent/../pipe"};
    for (size_t i = 0; i < CM_COUNT_OF(names); i++) {
        cm_error err = {0};
        assert_false(cm_output_check(&(cm_options){.output = names[i], .force = true}, CM_OUTPUT_FILE, &err));
        assert_non_null(strstr(err.message, names[i]));
    }
}

#define IN_NEW_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_new_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(a_file_changes_only_at_the_commit),
        IN_NEW_FOLDER(the_later_of_two_runs_does_not_overwrite_the_earlier),
        IN_NEW_FOLDER(what_a_killed_run_left_is_swept),
        IN_NEW_FOLDER(only_files_and_folders_are_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
