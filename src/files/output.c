#include "files/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/notify.h"
#include "base/number.h"
#include "files/inherit.h"
#include "files/manifest.h"
#include "files/place.h"
#include "files/staging.h"
#include "files/tree.h"
#include "files/writer.h"

bool cm_output_check(const cm_options *options, cm_output_kind kind, cm_error *err)
{
    char *place = cm_output_place(options, kind, err);
    bool allowed = place != NULL;
    free(place);
    return allowed;
}

/* A handler that removes the staging folder must find it known, and must not find the old output in it. */
static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    return before;
}

static void release_signals(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static bool make_staged(cm_output *output, cm_error *err)
{
    output->staged = cm_format(err, "%s/new", output->staging);
    if (!output->staged)
        return false;
    if (output->kind == CM_OUTPUT_FILE)
        cm_make_file_like(output->place, output->staged);
    return output->kind == CM_OUTPUT_FILE || cm_make_folder_like(output->place, output->staged) ||
           cm_fail_system(err, "cannot write %s", output->options->output);
}

bool cm_output_begin(cm_output *output, const cm_options *options, cm_output_kind kind, cm_error *err)
{
    *output = (cm_output){.options = options, .kind = kind, .place = cm_output_place(options, kind, err)};
    sigset_t signals = hold_signals();
    if (output->place)
        output->staging = cm_staging_make(output->place, &output->lock, err);
    bool begun = output->staging && make_staged(output, err);
    release_signals(&signals);
    if (!begun)
        cm_output_discard(output);
    return begun;
}

char *cm_output_stage(cm_output *output, const char *name, cm_error *err)
{
    char *path = cm_format(err, "%s%s%s", output->staged, name ? "/" : "", name ? name : "");
    if (!path)
        return NULL;
    int descriptor =
        cm_make_parents_unsynced(path) ? open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666) : -1;
    if (descriptor >= 0 && close(descriptor) == 0)
        return path;
    cm_error_set_system(err, "cannot write %s", output->options->output);
    free(path);
    return NULL;
}

bool cm_output_write(cm_output *output, const char *name, cm_text bytes, cm_error *err)
{
    cm_writer writer = cm_writer_open(output, name, err);
    cm_writer_put(&writer, bytes);
    return cm_writer_close(&writer);
}

/* Leaves what was at the place in the staging folder. NFS and Lustre cannot exchange two names in
 * one step. */
static bool swap_in(const cm_output *output, const char *aside)
{
    if (rename(output->staged, output->place) == 0 ||
        renameat2(AT_FDCWD, output->staged, AT_FDCWD, output->place, RENAME_EXCHANGE) == 0)
        return true;
    if (rename(output->place, aside) != 0)
        return false;
    if (rename(output->staged, output->place) == 0)
        return true;
    int cause = errno;
    rename(aside, output->place);
    errno = cause;
    return false;
}

static bool settle_manifest(const cm_output *output, cm_error *err)
{
    const char *name = output->options->output;
    return cm_manifest_write(output->staged, name, err) &&
           (!cm_manifest_exists(output->place) ||
            cm_manifest_carry_over(output->place, output->staged, name, err));
}

static bool put_in_place(const cm_output *output, cm_error *err)
{
    const char *name = output->options->output;
    /* A job is long, and something else may have taken the place meanwhile. */
    if (!cm_output_check(output->options, output->kind, err))
        return false;
    if (output->kind == CM_OUTPUT_FOLDER && !settle_manifest(output, err))
        return false;
    if (!cm_inherit_rights(output->place, output->staged))
        return cm_fail_system(err, "cannot give the new %s the permissions of the old one", name);
    /* Content, then name: only after both may the old output and a checkpoint go. */
    const bool must_last = !output->options->is_inquiry;
    if (must_last && !cm_sync_tree(output->staged))
        return cm_fail_system(err, "cannot write %s", name);
    char *aside = cm_format(err, "%s/old", output->staging);
    sigset_t signals = hold_signals();
    bool done = aside && ((swap_in(output, aside) && (!must_last || cm_sync_name(output->place))) ||
                          cm_fail_system(err, "cannot write %s", name));
    release_signals(&signals);
    free(aside);
    return done;
}

bool cm_output_commit(cm_output *output, const cm_observer *observer, cm_error *err)
{
    bool done = cm_ok(err) && put_in_place(output, err);
    if (done && output->guarded_cells)
        cm_notify(
            observer,
            "put a ' before %s CSV %s that a spreadsheet would run as a formula; --raw-text turns that off",
            cm_show_count(output->guarded_cells).text, output->guarded_cells == 1 ? "cell" : "cells");
    const char *logs = done && output->kind == CM_OUTPUT_FILE
                           ? cm_output_folder_of_logs(output->place, output->options)
                           : NULL;
    if (logs)
        cm_notify(observer, "warning: %s lies in the folder %s, whose events now count twice when it is read",
                  output->options->output, logs);
    cm_output_discard(output);
    return done;
}

void cm_output_discard(cm_output *output)
{
    if (output->staging)
        cm_staging_remove(output->staging, output->lock);
    free(output->place);
    free(output->staged);
    *output = (cm_output){0};
}
