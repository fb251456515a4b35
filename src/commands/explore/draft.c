#include "commands/explore/draft.h"

#include <stdio.h>
#include <stdlib.h>

#include "ask/question.h"
#include "base/memory.h"
#include "commands/commands.h"
#include "files/staging.h"

#define PIECE (256 * CM_KIB)

static bool open_draft(cm_draft *draft, cm_inquiry *inquiry, const char *name, cm_error *err)
{
    char *place =
        cm_inquiry_answers(inquiry) ? cm_format(err, "%s/answer", inquiry->job.scratch.folder) : NULL;
    if (place)
        draft->folder = cm_staging_make(place, &draft->lock, err);
    free(place);
    inquiry->options->output = cm_format(err, "%s/%s", draft->folder ? draft->folder : ".", name);
    return cm_team_agree(&inquiry->job.team, err);
}

bool cm_draft_fill(cm_draft *draft, cm_inquiry *inquiry, cm_command command, const char *name, cm_error *err)
{
    return cm_inquiry_turn_to(inquiry, command, err) && open_draft(draft, inquiry, name, err) &&
           (command == CM_MINE    ? cm_job_mine
            : command == CM_CHECK ? cm_job_check
                                  : cm_job_convert)(&inquiry->job, err);
}

void cm_draft_free(cm_draft *draft)
{
    if (draft->folder)
        cm_staging_remove(draft->folder, draft->lock);
    *draft = (cm_draft){0};
}

bool cm_inquiry_send_file(cm_inquiry *inquiry, const char *path, cm_error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return cm_fail_system(err, "cannot read %s", path);
    cm_buffer *pending = &inquiry->pending;
    while (!feof(file) && cm_inquiry_flush(inquiry, true, err) && cm_buffer_reserve(pending, PIECE, err)) {
        pending->length = fread(pending->bytes, 1, PIECE, file);
        if (ferror(file))
            cm_error_set_system(err, "cannot read %s", path);
    }
    fclose(file);
    return cm_ok(err);
}

bool cm_inquiry_selects_nothing(cm_inquiry *inquiry, const cm_error *failure)
{
    if (failure->status != CM_FAILED || !inquiry->options)
        return false;
    cm_mined mined = {0};
    const cm_question question = {.options = inquiry->options,
                                  .tables = inquiry->loan.types ? NULL : &(cm_words){0},
                                  .may_be_empty = true};
    const bool is_empty =
        cm_mine(&inquiry->job, &question, &mined, &(cm_error){0}) && mined.answer.totals.cases == 0;
    cm_mined_free(&mined);
    return is_empty;
}

bool cm_inquiry_add_conformance(cm_inquiry *inquiry, cm_error *err)
{
    cm_draft draft = {0};
    json_t *all = inquiry->loan.sections = json_object();
    if (!cm_draft_fill(&draft, inquiry, CM_CHECK, "results", err) && cm_inquiry_selects_nothing(inquiry, err))
        cm_error_clear(err);
    inquiry->loan.sections = json_pack("{sO*}", "conformance", json_object_get(all, "conformance"));
    json_decref(all);
    cm_draft_free(&draft);
    return cm_inquiry_turn_to(inquiry, CM_MINE, err);
}
