#include "load/checkpoint/stage.h"

#include <stdio.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/notify.h"
#include "base/number.h"
#include "load/checkpoint/checkpoint.h"

cm_stage cm_stage_next(cm_log *log)
{
    cm_checkpoint *checkpoint = log->job->checkpoint;
    cm_stage stage = {.log = log};
    if (!checkpoint)
        return stage;
    stage.index = checkpoint->stages_begun++;
    stage.found = json_incref(json_array_get(checkpoint->stages, stage.index));
    const char *evidence = cm_json_string_at(stage.found, "evidence");
    if (evidence && *evidence) {
        bool day_first = json_is_true(json_object_get(stage.found, "day_first"));
        log->time_rules.day_order = day_first ? CM_DAY_FIRST : CM_MONTH_FIRST;
        cm_error_set(&stage.evidence, CM_FAILED, "%s", evidence);
    }
    return stage;
}

void cm_stage_restart(cm_stage *stage)
{
    cm_segment_free(&stage->segment);
    json_decref(stage->found);
    stage->found = NULL;
    stage->saved_rounds = 0;
}

void cm_stage_free(cm_stage *stage)
{
    cm_stage_restart(stage);
}

/* What casemill made of the files. The same job gives the same, unless another version guesses otherwise. */
static json_t *describe_reading(const cm_log *log)
{
    return json_pack("{sO sb}", "read_as", log->survey.readings, "positions",
                     log->rules.layout.position != 0);
}

static void check_reading(const cm_stage *stage, cm_error *err)
{
    json_t *reading = describe_reading(stage->log), *value;
    const char *key;
    json_object_foreach (reading, key, value)
        if (!json_equal(value, json_object_get(json_object_get(stage->found, "reading"), key)))
            cm_checkpoint_refuse(stage->log->job, "the casemill that wrote it read the files in another way",
                                 err);
    json_decref(reading);
}

/* As [offset, lines, consumed, done], up to the last file that was begun. */
static json_t *describe_progress(const cm_schedule *schedule)
{
    const cm_file_progress *end = schedule->progress + schedule->files->paths.count;
    while (end > schedule->progress && !end[-1].offset && !end[-1].done)
        end--;
    json_t *files = json_array();
    for (const cm_file_progress *file = schedule->progress; file < end; file++)
        cm_json_append(&files, json_pack("[IIIb]", (json_int_t)file->offset, (json_int_t)file->lines,
                                         (json_int_t)file->consumed, file->done));
    return files;
}

static void resume_progress(cm_rounds *rounds, const json_t *files)
{
    for (size_t i = 0; i < CM_MIN(json_array_size(files), rounds->plan.files->paths.count); i++) {
        json_int_t offset = 0, lines = 0, consumed = 0;
        int done = false;
        json_unpack(json_array_get(files, i), "[IIIb]", &offset, &lines, &consumed, &done);
        rounds->schedule.progress[i] =
            (cm_file_progress){(uint64_t)offset, (uint64_t)lines, (uint64_t)consumed, done};
        rounds->consumed += (uint64_t)consumed;
    }
}

typedef struct {
    char key[24];
    uint64_t *value;
} counter;

enum { PLAIN_COUNTERS = 5, COUNTERS = PLAIN_COUNTERS + CM_MOST_JOINS + CM_MOST_CLAUSES };

/* The figures of this rank that are summed over the ranks when the reading ends. */
static void list_counters(const cm_stage *stage, counter counters[COUNTERS])
{
    cm_row_counts *rows = &stage->segment.intake->counts;
    counters[0] = (counter){"read", &rows->read};
    counters[1] = (counter){"rejected", &rows->rejected};
    counters[2] = (counter){"filtered", &rows->filtered};
    counters[3] = (counter){"empty_traces", &stage->rounds->empty_traces};
    counters[4] = (counter){"no_start", &rows->no_start};
    for (size_t i = 0; i < CM_MOST_JOINS + CM_MOST_CLAUSES; i++) {
        bool of_join = i < CM_MOST_JOINS;
        size_t index = of_join ? i : i - CM_MOST_JOINS;
        counter *next = &counters[PLAIN_COUNTERS + i];
        snprintf(next->key, sizeof next->key, "%s_%zu", of_join ? "unmatched" : "unwanted", index + 1);
        next->value = of_join ? &rows->unmatched[index] : &rows->unwanted[index];
    }
}

static json_t *sum_counters(const cm_stage *stage)
{
    counter counters[COUNTERS];
    uint64_t sums[COUNTERS];
    list_counters(stage, counters);
    for (size_t i = 0; i < COUNTERS; i++)
        sums[i] = *counters[i].value;
    cm_team_sum(&stage->log->job->team, sums, COUNTERS);
    cm_json_member members[COUNTERS];
    size_t count = 0;
    for (size_t i = 0; i < COUNTERS; i++)
        if (i < PLAIN_COUNTERS || sums[i])
            members[count++] = (cm_json_member){counters[i].key, cm_json_count(sums[i])};
    return cm_json_object(members, count);
}

static void resume_counters(cm_stage *stage, const json_t *sums)
{
    counter counters[COUNTERS];
    list_counters(stage, counters);
    for (size_t i = 0; i < COUNTERS && stage->log->job->team.rank == 0; i++)
        *counters[i].value = cm_json_count_at(sums, counters[i].key);
}

bool cm_stage_resume_names(cm_stage *stage, cm_intake *intake, cm_rounds *rounds, cm_error *err)
{
    cm_job *job = stage->log->job;
    stage->rounds = rounds;
    stage->segment = (cm_segment){.job = job, .intake = intake, .buckets = stage->log->buckets};
    if (!stage->found)
        return true;
    cm_team_enter(&job->team, CM_PHASE_CHECKPOINT);
    check_reading(stage, err);
    return cm_segment_replay_names(&stage->segment, json_object_get(stage->found, "segments"), err);
}

enum { STOP = 1, SAVE = 2 };

/* The votes ride in the next round, so they need no collective of their own. */
static void cast_votes(cm_stage *stage)
{
    const cm_job *job = stage->log->job;
    const double unsaved = cm_team_seconds(&job->team) - job->checkpoint->saved_at;
    stage->rounds->votes = cm_checkpoint_stop_asked(job)                             ? STOP | SAVE
                           : unsaved * 1e6 >= (double)job->options->checkpoint_every ? SAVE
                                                                                     : 0;
}

bool cm_stage_resume_records(cm_stage *stage, cm_error *err)
{
    cm_job *job = stage->log->job;
    if (!job->checkpoint)
        return true;
    if (!cm_segment_replay_records(&stage->segment, json_object_get(stage->found, "segments"), err))
        return false;
    resume_progress(stage->rounds, json_object_get(stage->found, "files"));
    resume_counters(stage, json_object_get(stage->found, "counts"));
    stage->resumed_bytes = stage->rounds->consumed;
    if (stage->found)
        cm_notify(&job->observer, "resuming from %s, with %s of %s read", job->options->checkpoint,
                  cm_show_size(stage->resumed_bytes).text, cm_show_size(stage->log->files.size).text);
    cm_segment_begin(&stage->segment, job->checkpoint->segments++, err);
    cast_votes(stage);
    cm_team_enter(&job->team, CM_PHASE_READING);
    return cm_team_agree(&job->team, err);
}

/* Collective. Takes over `segment`. */
static json_t *describe(const cm_stage *stage, json_t *segment)
{
    const cm_log *log = stage->log;
    json_t *segments = json_array();
    json_array_extend(segments, json_object_get(stage->found, "segments"));
    cm_json_append(&segments, segment);
    cm_json_member members[] = {{"reading", describe_reading(log)},
                                {"day_first", json_boolean(log->time_rules.day_order == CM_DAY_FIRST)},
                                {"evidence", cm_json_string(stage->evidence.message)},

                                {"counts", sum_counters(stage)},
                                {"files", describe_progress(&stage->rounds->schedule)},
                                {"segments", segments}};
    return cm_json_object(members, CM_COUNT_OF(members));
}

static bool save(cm_stage *stage, cm_error *err)
{
    cm_job *job = stage->log->job;
    json_t *stages = job->checkpoint->stages;
    cm_phase phase = cm_team_enter(&job->team, CM_PHASE_CHECKPOINT);
    json_t *entry = describe(stage, cm_segment_extend(&stage->segment, err));
    if (stage->index < json_array_size(stages) ? json_array_set_new(stages, stage->index, entry)
                                               : json_array_append_new(stages, entry))
        cm_fail_memory(err);
    stage->saved_rounds = stage->rounds->count;
    bool saved = cm_checkpoint_commit(job, err);
    cm_team_enter(&job->team, phase);
    return saved;
}

bool cm_stage_keep_up(cm_stage *stage, cm_error *err)
{
    cm_job *job = stage->log->job;
    if (!job->checkpoint || cm_rounds_doomed(stage->rounds))
        return true;
    const uint32_t carried = stage->rounds->carried;
    if (carried & SAVE && !save(stage, err))
        return false;
    cast_votes(stage);
    return !(carried & STOP) || cm_checkpoint_stop(job, err);
}

bool cm_stage_finish(cm_stage *stage, cm_error *err)
{
    cm_job *job = stage->log->job;
    job->metrics.resumed_bytes += stage->resumed_bytes;
    return !job->checkpoint || stage->saved_rounds == stage->rounds->count || save(stage, err);
}
