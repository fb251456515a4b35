#include "scan/rounds.h"

#include <inttypes.h>
#include <stdlib.h>

#include "formats/table.h"
#include "scan/relay.h"

typedef cm_slice_report report;

#define NO_LINE UINT64_MAX

bool cm_rounds_init(cm_rounds *rounds, cm_rounds_plan plan, cm_error *err)
{
    *rounds = (cm_rounds){.plan = plan};
    rounds->reports = cm_allocate(plan.team->size, sizeof *rounds->reports, err);
    rounds->spare = cm_allocate(1, sizeof *rounds->spare, err);
    cm_schedule_init(&rounds->schedule, plan.files, plan.team->size, plan.chunk, err);
    return cm_team_agree(plan.team, err);
}

void cm_rounds_free(cm_rounds *rounds)
{
    cm_source_close(rounds->source);
    cm_schedule_free(&rounds->schedule);
    free(rounds->reports);
    free(rounds->spare);
    *rounds = (cm_rounds){0};
}

static const cm_task *own_task(const cm_rounds *rounds)
{
    return &rounds->schedule.tasks[rounds->plan.team->rank];
}

static bool enter_file(cm_rounds *rounds, size_t file, cm_error *err)
{
    if (rounds->source && rounds->source->input.index == file)
        return true;
    const cm_rounds_plan *plan = &rounds->plan;
    cm_input input = cm_files_input(plan->files, file);
    cm_source_close(rounds->source);
    rounds->source = cm_source_open(&input, plan->options, plan->wanted, err);
    if (rounds->source && rounds->source->header.count)
        rounds->rows = plan->consumer.enter(plan->consumer.context, rounds->source, err);
    if (cm_ok(err))
        return true;
    cm_source_close(rounds->source);
    rounds->source = NULL;
    return false;
}

static bool pass_rows(void *context, cm_rows *rows, cm_error *err)
{
    cm_rounds *rounds = context;
    cm_row_fault fault = {.line = NO_LINE};
    if (rounds->plan.consumer.take(rounds->plan.consumer.context, rows, &fault, err))
        return true;
    rounds->slice.failed_at_line = fault.line != NO_LINE;
    rounds->slice.failed_line = fault.line;
    rounds->slice_finding = fault.finding;
    return false;
}

static void clear_slice(cm_rounds *rounds, uint64_t begin)
{
    rounds->slice = (cm_slice){.begin = begin, .end = begin, .limit = own_task(rounds)->limit};
    rounds->slice.slack = rounds->plan.chunk / 4; /* no slice is shorter than half a chunk */
    cm_error_clear(&rounds->slice_error);
    rounds->slice_finding = 0;
}

static void read_slice(cm_rounds *rounds, uint64_t begin, bool guess)
{
    clear_slice(rounds, begin);
    rounds->slice.guess = guess;
    size_t file = own_task(rounds)->file;
    if (file == CM_NO_FILE || !enter_file(rounds, file, &rounds->slice_error))
        return;
    if (rounds->source->header.count == 0)
        rounds->slice.at_end = true;
    else
        rounds->source->read(rounds->source, &rounds->slice, rounds->rows, (cm_row_sink){pass_rows, rounds},
                             &rounds->slice_error);
}

/* A helper that lacked bytes has read nothing, and the helpers after it will find the same. */
static void give_up_if_starved(cm_rounds *rounds, uint64_t begin)
{
    if (!own_task(rounds)->helps || !rounds->source || !cm_stream_has_starved(rounds->source->stream))
        return;
    rounds->plan.consumer.forget(rounds->plan.consumer.context);
    clear_slice(rounds, begin);
}

static void read_first(cm_rounds *rounds)
{
    const cm_task *task = own_task(rounds);
    const cm_team *team = rounds->plan.team;
    /* A failure to open is told by the second try, in read_slice. */
    cm_stream *stream = task->file != CM_NO_FILE && enter_file(rounds, task->file, &(cm_error){0})
                            ? rounds->source->stream
                            : NULL;
    const double began = cm_team_seconds(team);
    cm_relay_pass(team, &rounds->schedule, stream, rounds->spare);
    read_slice(rounds, task->begin, task->follows);
    give_up_if_starved(rounds, task->begin);

    rounds->slice_nanoseconds = (uint64_t)(CM_MAX(cm_team_seconds(team) - began, 0) * 1e9);
}

static void read_again(cm_rounds *rounds, const report *before)
{
    rounds->plan.consumer.forget(rounds->plan.consumer.context);
    if (!before->at_end && before->end < own_task(rounds)->limit) {
        read_slice(rounds, before->end, false);
        give_up_if_starved(rounds, before->end);
        return;
    }
    clear_slice(rounds, before->end);
    rounds->slice.at_end = before->at_end;
}

static bool share_reports(cm_rounds *rounds, cm_error *err)
{
    const cm_row_consumer *consumer = &rounds->plan.consumer;
    const cm_slice *slice = &rounds->slice;
    const report own = {slice->begin,
                        slice->end,
                        slice->lines,
                        slice->consumed,
                        rounds->slice_nanoseconds,
                        slice->at_end,
                        !cm_ok(&rounds->slice_error),
                        rounds->votes};
    if (consumer->announce)
        return consumer->announce(consumer->context, &own, rounds->reports, err);
    cm_team_gather_all(rounds->plan.team, &own, sizeof own, rounds->reports);
    return true;
}

/* Reads again the slices that do not meet the one before. True if they all did. */
static bool check_seams(cm_rounds *rounds)
{
    const cm_team *team = rounds->plan.team;
    bool all_meet = true;
    const report *before = NULL;
    for (size_t rank = 0, file = CM_NO_FILE; rank < team->size; rank++) {
        const cm_task *task = &rounds->schedule.tasks[rank];
        const report *prior = task->helps ? &rounds->reports[rank - 1] : before;
        if (task->follows && prior && !prior->failed && prior->end != rounds->reports[rank].begin) {
            all_meet = false;
            if (rank == team->rank)
                read_again(rounds, prior);
        }
        /* A rank that holds a whole file may stand between two neighbours. */
        if (task->file != CM_NO_FILE && (file == CM_NO_FILE || task->file >= file)) {
            before = &rounds->reports[rank];
            file = task->file;
        }
    }
    return all_meet;
}

static void hold_fault(cm_rounds *rounds, size_t file, uint64_t first_line)
{
    const cm_error *cause = &rounds->slice_error;
    cm_error_clear(&rounds->fault);
    rounds->finding = rounds->slice_finding;
    if (rounds->slice.failed_at_line)
        cm_error_set(&rounds->fault, cause->status, "%s, %s %" PRIu64 ": %s",
                     rounds->plan.files->paths.items[file], cm_line_word(&rounds->plan.files->facts[file]),
                     first_line + rounds->slice.failed_line, cause->message);
    else
        rounds->fault = *cause;
}

static void advance_file(cm_rounds *rounds, size_t file, const report *slice)
{
    const cm_input_facts *facts = &rounds->plan.files->facts[file];
    cm_file_progress *progress = &rounds->schedule.progress[file];
    progress->offset = slice->end;
    progress->lines += slice->lines;
    progress->done = slice->at_end || (facts->sliced && slice->end >= facts->decoded_size);
    uint64_t consumed = progress->done ? facts->size
                        : facts->sliced
                            ? (uint64_t)((cm_sum)slice->end * facts->size / facts->decoded_size)
                            : CM_MAX(slice->consumed, progress->consumed); /* a helper has decoded nothing */
    rounds->consumed += consumed - progress->consumed;
    progress->consumed = consumed;
}

/* Books the proved slices, and returns the first line of this rank's. A fault ends its file and all later
 * ones, but earlier files are read on, since they may have a fault of their own. */
static uint64_t book_slices(cm_rounds *rounds)
{
    uint64_t first_line = 0;
    cm_schedule *schedule = &rounds->schedule;
    for (size_t rank = 0; rank < schedule->ranks; rank++) {
        size_t file = schedule->tasks[rank].file;
        if (file >= schedule->end_file)
            continue;
        bool mine = rank == rounds->plan.team->rank;
        first_line = mine ? schedule->progress[file].lines + 1 : first_line;
        const report *slice = &rounds->reports[rank];
        if (!slice->failed) {
            advance_file(rounds, file, slice);
            schedule->tasks[rank].nanoseconds = rounds->plan.paced ? slice->nanoseconds : 0;
            if (rounds->plan.paced && rounds->plan.files->facts[file].sliced)
                cm_pace_note(&schedule->pace, rank, slice->end - slice->begin, slice->nanoseconds);
            continue;
        }
        schedule->end_file = file;
        rounds->fault_is_mine = mine;
        if (mine)
            hold_fault(rounds, file, first_line);
    }
    return first_line;
}

static void tell_fault(cm_rounds *rounds, cm_error *err)
{
    if (cm_team_agree(rounds->plan.team, err) && rounds->fault_is_mine)
        *err = rounds->fault;
    else
        rounds->fault_is_mine = false;
    int64_t finding = rounds->fault_is_mine ? rounds->finding : 0;
    cm_team_agree_on_most(rounds->plan.team, &finding, 1, err);
    rounds->finding = (int)finding;
}

/* Proves and books the slices of this round. */
static bool settle(cm_rounds *rounds, uint64_t *first_line, cm_error *err)
{
    do {
        if (!share_reports(rounds, err))
            return false;
    } while (!check_seams(rounds));
    rounds->carried = 0;
    for (size_t rank = 0; rank < rounds->schedule.ranks; rank++)
        rounds->carried |= rounds->reports[rank].votes;
    const size_t end_file = rounds->schedule.end_file;
    *first_line = book_slices(rounds);
    if (rounds->schedule.end_file == end_file)
        return true;
    if (own_task(rounds)->file >= rounds->schedule.end_file && own_task(rounds)->file != CM_NO_FILE)
        rounds->plan.consumer.forget(rounds->plan.consumer.context);
    return share_reports(rounds, err);
}

static bool commit(cm_rounds *rounds, uint64_t first_line, cm_error *err)
{
    rounds->count++;
    rounds->empty_traces += rounds->slice.empty_traces;
    rounds->vector_rows += rounds->slice.vector_rows;
    rounds->libcsv_rows += rounds->slice.libcsv_rows;
    return rounds->plan.consumer.commit(rounds->plan.consumer.context, first_line, err);
}

bool cm_rounds_next(cm_rounds *rounds, cm_error *err)
{
    if (!cm_schedule_next(&rounds->schedule)) {
        tell_fault(rounds, err);
        return false;
    }
    read_first(rounds);
    uint64_t first_line;
    const cm_phase phase = cm_team_enter(rounds->plan.team, CM_PHASE_EXCHANGE);
    const bool settled = settle(rounds, &first_line, err);
    cm_team_enter(rounds->plan.team, phase);
    if (settled && commit(rounds, first_line, err))
        return true;
    rounds->fault_is_mine = false;
    rounds->finding = 0;
    return false;
}

bool cm_rounds_run(cm_rounds *rounds, cm_round_watcher watcher, cm_error *err)
{
    while (cm_rounds_next(rounds, err))
        if (watcher.watch)
            watcher.watch(watcher.context, rounds, err);
    return cm_ok(err);
}
