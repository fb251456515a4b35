#include "scan/schedule.h"

#include <stdlib.h>

bool cm_schedule_init(cm_schedule *schedule, const cm_files *files, size_t ranks, uint64_t chunk,
                      cm_error *err)
{
    *schedule = (cm_schedule){.files = files, .chunk = chunk, .ranks = ranks, .end_file = files->paths.count};
    schedule->progress = cm_allocate(files->paths.count, sizeof *schedule->progress, err);
    schedule->tasks = cm_allocate(ranks, sizeof *schedule->tasks, err);
    for (size_t rank = 0; schedule->tasks && rank < ranks; rank++)
        schedule->tasks[rank].file = CM_NO_FILE;
    return cm_pace_init(&schedule->pace, ranks, err) && schedule->progress && schedule->tasks;
}

void cm_schedule_free(cm_schedule *schedule)
{
    free(schedule->progress);
    free(schedule->tasks);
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
    return (cm_task){file, begin, begin + in_whole_grains(schedule, file, size), false};
}

/* The task after `last`, which is the one most recently given out in this round. */
static cm_task task_after(const cm_schedule *schedule, cm_task last, uint64_t size, size_t *file)
{
    if (last.file != CM_NO_FILE) {
        const cm_input_facts *facts = &schedule->files->facts[last.file];
        if (facts->sliced && last.limit < facts->decoded_size)
            return (cm_task){last.file, last.limit, last.limit + in_whole_grains(schedule, last.file, size),
                             true};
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
    return is_open(schedule, task.file) && !schedule->files->facts[task.file].sliced;
}

bool cm_schedule_next(cm_schedule *schedule)
{
    /* Pass over what the last round finished or gave away for good. */
    for (size_t rank = 0; rank < schedule->ranks; rank++)
        if (holds_file(schedule, schedule->tasks[rank]))
            schedule->next_file = CM_MAX(schedule->next_file, schedule->tasks[rank].file + 1);
    while (schedule->next_file < schedule->end_file && !is_open(schedule, schedule->next_file))
        schedule->next_file++;

    cm_pace_compare(&schedule->pace);
    bool any = false;
    size_t file = schedule->next_file;
    cm_task last = {.file = CM_NO_FILE};
    for (size_t rank = 0; rank < schedule->ranks; rank++) {
        cm_task *task = &schedule->tasks[rank];
        uint64_t size = cm_pace_share(&schedule->pace, rank, schedule->chunk);
        if (holds_file(schedule, *task))
            *task = task_in(schedule, task->file, size);
        else
            *task = last = task_after(schedule, last, size, &file);
        any |= task->file != CM_NO_FILE;
    }
    return any;
}
