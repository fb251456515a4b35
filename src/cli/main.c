#include <errno.h>
#include <malloc.h>
#include <stdio.h>

#include "casemill/casemill.h"
#include "cli/browser.h"
#include "cli/help.h"
#include "cli/launch.h"
#include "cli/progress.h"
#include "cli/serving.h"
#include "cli/signals.h"
#include "cli/terminal.h"
#include "options/description.h"

typedef struct {
    const cm_options *options;
    cm_progress progress;
} console;

static int should_stop(void *context)
{
    (void)context;
    cm_browser_tidy(false);
    return cm_stop_requested();
}

static void print_notice(void *context, const char *text)
{
    console *screen = context;
    cm_progress_clear(&screen->progress);
    if (!screen->options->quiet)
        cm_print_message("", text);
}

static void print_progress(void *context, const char *phase, uint64_t done, uint64_t total)
{
    cm_progress_show(&((console *)context)->progress, phase, done, total);
}

static void print_result(void *context, const char *text)
{
    console *screen = context;
    cm_progress_clear(&screen->progress);
    cm_print_safely(stdout, text);
    if (screen->options->command == CM_EXPLORE)
        cm_serving_lead_to(screen->options, text);
}

/* Prints the error, if there is one and this rank is the one that speaks. */
static void conclude(cm_error *err)
{
    const bool is_written = fflush(stdout) == 0 && !ferror(stdout);
    const bool reader_has_left = cm_ok(err) && !is_written && errno == EPIPE; /* as `head` does */
    if (!is_written)
        cm_error_set_system(err, "cannot write to standard output");
    if (!cm_ok(err) && !reader_has_left && cm_launched_first())
        cm_print_message(err->status == CM_STOPPED ? "" : "error: ", err->message);
}

static void run(const cm_options *options, cm_error *err)
{
    console screen = {options, cm_progress_new(options)};
    cm_observer observer = {&screen, print_notice, print_progress, print_result, should_stop};
    cm_launch_check(&observer);
    if (options->command == CM_EXPLORE)
        cm_serving_begin();
    cm_run(MPI_COMM_WORLD, options, &observer, err);
    cm_browser_tidy(true);
    cm_progress_clear(&screen.progress);
}

static void print_version(void)
{
    printf("casemill %s\n", cm_version());
}

static void print_options(void)
{
    json_t *options = json_pack("{ssso}", "mpirun", CM_MPIRUN, "options", cm_describe_options());
    json_dumpf(options, stdout, JSON_INDENT(2));
    printf("\n");
    json_decref(options);
}

/* Answers a first argument that asks about the program itself. False if it is none of those. */
static bool describe_program(const char *word)
{
    static const struct {
        const char *word;
        void (*print)(void);
    } questions[] = {{"--help", cm_print_overview},        {"-h", cm_print_overview},
                     {"help", cm_print_overview},          {"--version", print_version},
                     {"--man-page", cm_print_manual_page}, {"--bash-completion", cm_print_completion},
                     {"--explore-options", print_options}};
    for (size_t i = 0; i < CM_COUNT_OF(questions); i++)
        if (strcmp(word, questions[i].word) == 0) {
            if (cm_launched_first())
                questions[i].print();
            return true;
        }
    return false;
}

/* Once it has freed a large block, glibc would keep blocks up to 32 MiB on the heap, where growing one copies
 * it and leaves the old one resident. */
static void map_large_blocks(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 4 * CM_MIB);
    mallopt(M_TRIM_THRESHOLD, 8 * CM_MIB);
#endif
}

int main(int argc, char *argv[])
{
    cm_error err = {0};
    map_large_blocks();
    cm_handle_signals();
    if (argc == 3 && strcmp(argv[1], "help") == 0) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    bool answered = argc > 1 && describe_program(argv[1]);
    cm_options *options = answered ? NULL : cm_options_parse(argc, argv, &err);
    if (options && options->help && cm_launched_first())
        cm_print_help(options->command);

    /* Launched ranks meet even over wrong usage, or one could exit before rank 0 has said why. */
    bool has_job = options && !options->help;
    bool needs_mpi = has_job || (!cm_ok(&err) && cm_launched());
    if (needs_mpi)
        cm_launch_begin(has_job && options->command == CM_EXPLORE); /* which talks HTTP in a thread */
    if (has_job)
        run(options, &err);
    conclude(&err);
    if (needs_mpi)
        cm_launch_end();
    cm_options_free(options);
    return (int)err.status;
}
