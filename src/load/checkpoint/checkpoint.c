#include "load/checkpoint/checkpoint.h"

#include <stdlib.h>

#include "base/memory.h"
#include "files/tree.h"
#include "load/checkpoint/fingerprint.h"
#include "load/checkpoint/journal.h"

bool cm_checkpoint_refuse(const cm_job *job, const char *change, cm_error *err)
{
    return cm_fail(
        err,
        "cannot resume from the checkpoint %s, since %s. Run the job as it was, or remove that folder "
        "to start from the beginning",
        job->options->checkpoint, change);
}

static bool claim(cm_job *job, cm_buffer *content, cm_error *err)
{
    cm_checkpoint *checkpoint = job->checkpoint;
    const char *path = job->options->checkpoint;
    checkpoint->fingerprint = cm_fingerprint(job->options, err);
    if (!checkpoint->fingerprint)
        return false;
    char *folder = cm_format(err, "%s", path);
    for (size_t end = strlen(path); folder && end > 1 && folder[end - 1] == '/';)
        folder[--end] = '\0';
    if (folder && *folder)
        cm_make_parents(folder);
    free(folder);
    return cm_checkpoint_folder_claim(&checkpoint->folder, path, err) &&
           (!checkpoint->folder.has_manifest || cm_checkpoint_folder_load(&checkpoint->folder, content, err));
}

static bool adopt(cm_job *job, cm_text content, cm_error *err)
{
    cm_checkpoint *checkpoint = job->checkpoint;
    json_t *manifest = json_loadb(content.bytes, content.length, JSON_ALLOW_NUL, NULL), *fingerprint, *stages;
    json_int_t segments;
    cm_error change;
    if (json_unpack(manifest, "{so sI so}", "job", &fingerprint, "segments", &segments, "stages", &stages) !=
        0)
        cm_fail_damaged(job->options->checkpoint, "has a manifest that lacks a part", err);
    else if (job->team.rank == 0 && cm_fingerprint_changed(fingerprint, checkpoint->fingerprint, &change))
        cm_checkpoint_refuse(job, change.message, err);
    else if (json_array_extend(checkpoint->stages, stages) != 0)
        cm_fail_memory(err);
    else
        checkpoint->segments = (uint64_t)segments;
    json_decref(manifest);
    return cm_ok(err);
}

bool cm_checkpoint_open(cm_job *job, cm_error *err)
{
    if (!job->options->checkpoint)
        return true;
    cm_buffer content = {0};
    job->checkpoint = cm_allocate(1, sizeof *job->checkpoint, err);
    if (job->checkpoint)
        job->checkpoint->stages = json_array();
    if (job->checkpoint && job->team.rank == 0)
        claim(job, &content, err);
    if (cm_team_broadcast_buffer(&job->team, &content, err) && job->checkpoint && content.length)
        adopt(job, cm_buffer_text(&content), err);
    cm_buffer_free(&content);
    return cm_team_agree(&job->team, err);
}

void cm_checkpoint_close(cm_job *job, bool finished)
{
    if (!job->checkpoint)
        return;
    cm_checkpoint_folder_release(&job->checkpoint->folder, finished);
    json_decref(job->checkpoint->fingerprint);
    json_decref(job->checkpoint->stages);
    free(job->checkpoint);
    job->checkpoint = NULL;
}

static void write_manifest(cm_checkpoint *checkpoint, cm_error *err)
{
    json_t *manifest = json_pack("{sO sI sO}", "job", checkpoint->fingerprint, "segments",
                                 (json_int_t)checkpoint->segments, "stages", checkpoint->stages);
    char *content = json_dumps(manifest, 0);
    if (content)
        cm_checkpoint_folder_commit(&checkpoint->folder, cm_text_of(content), err);
    else
        cm_fail_memory(err);
    free(content);
    json_decref(manifest);
}

bool cm_checkpoint_commit(cm_job *job, cm_error *err)
{
    if (job->team.rank == 0 && cm_ok(err))
        write_manifest(job->checkpoint, err);
    bool committed = cm_team_agree(&job->team, err);
    job->checkpoint->saved_at = cm_team_seconds(&job->team);
    return committed;
}

bool cm_checkpoint_stop_asked(const cm_job *job)
{
    return job->checkpoint && job->observer.should_stop && job->observer.should_stop(job->observer.context);
}

bool cm_checkpoint_stop(const cm_job *job, cm_error *err)
{
    cm_error_set(err, CM_STOPPED, "stopped with a checkpoint in %s; the same command resumes",
                 job->options->checkpoint);
    return false;
}
