#include "scan/schedule.h"

#include <stdlib.h>

/* Parsing is at most about this many times as slow as decoding, even for a workbook. */
#define MOST_HELPERS 15
#define PARTS 64                    /* of a shared round */
#define LEAST_MARGIN (160 * CM_KIB) /* more than any reader fetches ahead */

bool cm_schedule_init(cm_schedule *schedule, const cm_files *files, size_t ranks, uint64_t chunk,
                      cm_error *err)
{
    *schedule = (cm_schedule){.files = files, .chunk = chunk, .ranks = ranks, .end_file = files->paths.count};
    schedule->progress = cm_allocate(files->paths.count, sizeof *schedule->progress, err);
    schedule->tasks = cm_allocate(ranks, sizeof *schedule->tasks, err);
    schedule->relays = cm_allocate(ranks, sizeof *schedule->relays, err);
    for (size_t rank = 0; schedule->tasks && rank < ranks; rank++)
        schedule->tasks[rank].file = CM_NO_FILE;
    return cm_pace_init(&schedule->pace, ranks, err) && schedule->progress && schedule->tasks &&
           schedule->relays;
}

void cm_schedule_free(cm_schedule *schedule)
{
    free(schedule->progress);
    free(schedule->tasks);
    free(schedule->relays);
    cm_pace_free(&schedule->pace);
    *schedule = (cm_schedule){0};
}

static bool is_open(const cm_schedule *schedule, size_t file)
{
    return file < schedule->end_file && !schedule->progress[file].done;
}

static uint64_t in_whole_grains(const cm_schedule *schedule, size_t file, uint64_t size)
{
    uint64_t grain = schedule->files->facts[file].grain;
    if (!grain || grain > schedule->chunk)
        return size;
    return CM_MAX(size / grain, (schedule->chunk / grain + 1) / 2) * grain;
}

static cm_task task_in(const cm_schedule *schedule, size_t file, uint64_t size)
{
    uint64_t begin = schedule->progress[file].offset;
    return (cm_task){.file = file, .begin = begin, .limit = begin + in_whole_grains(schedule, file, size)};
}

/* The task after `last`, which is the one most recently given out in this round. */
static cm_task task_after(const cm_schedule *schedule, cm_task last, uint64_t size, size_t *file)
{
    if (last.file != CM_NO_FILE) {
        const cm_input_facts *facts = &schedule->files->facts[last.file];
        if (facts->sliced && last.limit < facts->decoded_size)
            return (cm_task){.file = last.file,
                             .begin = last.limit,
                             .limit = last.limit + in_whole_grains(schedule, last.file, size),
                             .follows = true};
        *file = last.file + 1;
    }
    while (*file < schedule->end_file && !is_open(schedule, *file))
        ++*file;
    if (*file >= schedule->end_file)
        return (cm_task){.file = CM_NO_FILE};
    return task_in(schedule, *file, size);
}

static bool holds_file(const cm_schedule *schedule, cm_task task)
{
    return !task.helps && is_open(schedule, task.file) && !schedule->files->facts[task.file].sliced;
}

/* The holder's part grows while it is done before its helpers, and shrinks while they wait for it. */
static void review_relay(cm_schedule *schedule, size_t rank)
{
    cm_relay *relay = &schedule->relays[rank];
    const cm_task *own = &schedule->tasks[rank];
    if (!holds_file(schedule, *own))
        *relay = (cm_relay){.parts = PARTS / 4, .margin = LEAST_MARGIN};
    uint64_t longest = 0;
    for (size_t helper = 1; helper <= relay->helpers; helper++)
        longest = CM_MAX(longest, own[helper].nanoseconds);
    relay->is_alone = relay->helpers && schedule->progress[own->file].offset < own[relay->helpers].limit;
    if (relay->is_alone)
        relay->margin = CM_MAX(CM_MIN(2 * relay->margin, cm_relay_round(schedule)), LEAST_MARGIN);
    else if (longest)
        relay->parts = own->nanoseconds < longest ? relay->parts + 1 : CM_MAX(relay->parts - 1, 1);
    relay->helpers = 0;
}

/* Not in a file's first round, after which most have ended. */
static void find_helpers(cm_schedule *schedule, size_t rank)
{
    cm_relay *relay = &schedule->relays[rank];
    cm_task *own = &schedule->tasks[rank];
    if (!holds_file(schedule, *own) || own->begin == 0 || relay->is_alone)
        return;
    while (relay->helpers < CM_MIN(MOST_HELPERS, schedule->ranks - 1 - rank) &&
           own[relay->helpers + 1].file == CM_NO_FILE)
        relay->helpers++;
    if (relay->helpers == 0)
        return;

    relay->parts = CM_MIN(relay->parts, PARTS / (1 + (unsigned)relay->helpers));
    const uint64_t round = cm_relay_round(schedule), kept = round * relay->parts / PARTS + 1;
    own->limit = own->begin + kept;
    for (size_t helper = 1; helper <= relay->helpers; helper++)
        own[helper] = (cm_task){.file = own->file,
                                .begin = own[helper - 1].limit,
                                .limit = own[helper - 1].limit + (round - kept) / relay->helpers + 1,
                                .follows = true,
                                .helps = true,
                                .holder = rank};
}

/* Where files are fewer than ranks, the new holders stand apart, so that each has idle ranks after it. */
static size_t gap_after(const cm_schedule *schedule, size_t rank)
{
    const cm_task task = schedule->tasks[rank];
    return holds_file(schedule, task)
               ? CM_MAX((schedule->ranks - rank) / (schedule->end_file - task.file), 1) - 1
               : 0;
}

static bool deal_tasks(cm_schedule *schedule)
{
    bool any = false;
    size_t file = schedule->next_file;
    cm_task last = {.file = CM_NO_FILE};
    for (size_t rank = 0, next = 0; rank < schedule->ranks; rank++) {
        cm_task *task = &schedule->tasks[rank];
        uint64_t size = cm_pace_share(&schedule->pace, rank, schedule->chunk);
        if (holds_file(schedule, *task)) {
            *task = task_in(schedule, task->file, size);
        } else if (rank < next) {
            *task = (cm_task){.file = CM_NO_FILE};
        } else {
            *task = last = task_after(schedule, last, size, &file);
            next = rank + 1 + gap_after(schedule, rank);
        }
        any |= task->file != CM_NO_FILE;
    }
    return any;
}

bool cm_schedule_next(cm_schedule *schedule)
{
    /* Pass over what the last round finished or gave away for good. */
    for (size_t rank = 0; rank < schedule->ranks; rank++) {
        if (holds_file(schedule, schedule->tasks[rank]))
            schedule->next_file = CM_MAX(schedule->next_file, schedule->tasks[rank].file + 1);
        review_relay(schedule, rank);
    }
    while (schedule->next_file < schedule->end_file && !is_open(schedule, schedule->next_file))
        schedule->next_file++;

    cm_pace_compare(&schedule->pace);
    const bool any = deal_tasks(schedule);
    for (size_t rank = 0; rank < schedule->ranks; rank++)
        find_helpers(schedule, rank);
    return any;
}
