#include "cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/number.h"
#include "cli/launch.h"

#define BAR_WIDTH 20
#define BAR_INTERVAL 0.1
/* Lines come ever more rarely, so that a job of hours leaves a few dozen. */
#define FIRST_LINE_INTERVAL 2.0
#define LAST_LINE_INTERVAL 600.0

cm_progress cm_progress_new(const cm_options *options)
{
    cm_progress progress = {.style = options->quiet ? CM_PROGRESS_NONE : options->progress};
    /* Under a launcher, a rank cannot tell where its output ends up. */
    if (progress.style == CM_PROGRESS_AUTO)
        progress.style = !cm_launched() && isatty(STDERR_FILENO) ? CM_PROGRESS_BAR : CM_PROGRESS_LINES;
    return progress;
}

static double seconds_now(void)
{
    return (double)cm_clock_nanoseconds() / 1e9;
}

static double interval_after(const cm_progress *progress, double elapsed)
{
    return progress->style == CM_PROGRESS_BAR
               ? BAR_INTERVAL
               : CM_CLAMP(elapsed / 2, FIRST_LINE_INTERVAL, LAST_LINE_INTERVAL);
}

static void draw(cm_progress *progress, uint64_t done, uint64_t total, double rate)
{
    double share = total ? fmin((double)done / (double)total, 1) : 0;
    char figures[256];
    int length =
        total ? snprintf(figures, sizeof figures, "%d%% of %s", (int)(share * 100), cm_show_size(total).text)
              : snprintf(figures, sizeof figures, "%s", cm_show_size(done).text);
    length += snprintf(figures + length, sizeof figures - (size_t)length, ", %s/s",
                       cm_show_size((uint64_t)rate).text);
    if (rate > 0 && done < total)
        snprintf(figures + length, sizeof figures - (size_t)length, ", %s left",
                 cm_show_duration(ceil((double)(total - done) / rate)).text);
    if (progress->style == CM_PROGRESS_LINES) {
        fprintf(stderr, "casemill: %s: %s\n", progress->phase, figures);
        return;
    }
    fprintf(stderr, "\r%s [%-*.*s] %s\033[K", progress->phase, BAR_WIDTH, (int)(share * BAR_WIDTH),
            "####################", figures);
    progress->bar_is_shown = true;
}

void cm_progress_show(cm_progress *progress, const char *phase, uint64_t done, uint64_t total)
{
    if (progress->style == CM_PROGRESS_NONE)
        return;
    double now = seconds_now();
    if (strncmp(phase, progress->phase, sizeof progress->phase - 1) != 0 || done < progress->first_done) {
        snprintf(progress->phase, sizeof progress->phase, "%s", phase);
        progress->began = now;
        progress->next = now + interval_after(progress, 0);
        progress->first_done = done; /* what a checkpoint brought does not count towards the rate */
    }
    if (now < progress->next)
        return;
    double elapsed = now - progress->began;
    progress->next = now + interval_after(progress, elapsed);
    draw(progress, done, total, (double)(done - progress->first_done) / elapsed);
}

void cm_progress_clear(cm_progress *progress)
{
    if (progress->bar_is_shown)
        fputs("\r\033[K", stderr);
    progress->bar_is_shown = false;
}
