#include "scan/schedule.h"
#include "support.h"

enum { MOST_FILES = 12, MOST_RANKS = 9 };

typedef struct {
    cm_input_facts facts[MOST_FILES];
    cm_files files;
    cm_file_progress progress[MOST_FILES];
} made_log;

static void make_log(made_log *log, uint64_t *seed, bool all_sliced)
{
    *log = (made_log){.files = {.paths.count = 1 + random_below(seed, MOST_FILES), .facts = log->facts}};
    for (cm_input_facts *file = log->facts; file < log->facts + log->files.paths.count; file++) {
        file->size = random_below(seed, 4) ? random_below(seed, 1000) : 0;
        file->sliced = all_sliced || random_below(seed, 2);
        file->decoded_size = file->sliced ? file->size : 0;
    }
}

/* Does the tasks in rank order. Each must begin where its file stands, so no byte is read twice or left out.
 */
static void play_round(const made_log *log, cm_schedule *schedule, size_t *readers)
{
    for (size_t rank = 0; rank < schedule->ranks; rank++) {
        cm_task task = schedule->tasks[rank];
        if (task.file == CM_NO_FILE)
            continue;
        cm_file_progress *progress = &schedule->progress[task.file];
        if (task.helps) {
            assert_in_range(rank - task.holder, 1, schedule->relays[task.holder].helpers);
            assert_int_equal(task.file, schedule->tasks[task.holder].file);
            assert_int_equal(task.begin, schedule->tasks[rank - 1].limit);
            if (progress->offset != task.begin || task.begin % 7 == 0)
                continue; /* it gives up, or the one before it has */
        } else {
            assert_false(progress->done);
        }
        assert_int_equal(task.begin, progress->offset);
        const bool is_shared = task.helps || schedule->relays[rank].helpers;
        assert_in_range(task.limit - task.begin, is_shared ? 1 : (schedule->chunk + 1) / 2, schedule->chunk);
        if (!log->facts[task.file].sliced && !task.helps) {
            assert_false(task.follows);
            assert_true(readers[task.file] == 0 || readers[task.file] == rank + 1);
            readers[task.file] = rank + 1;
        }
        for (size_t file = 0; cm_files_arrive_in_order(&log->files) && file < task.file; file++)
            assert_true(schedule->progress[file].done);
        progress->offset = CM_MIN(task.limit, log->facts[task.file].size);
        progress->done = progress->offset == log->facts[task.file].size;
    }
}

/* A run that goes on from the log's progress. True if it came to the end. */
static bool play_run(made_log *log, size_t rounds, uint64_t *seed)
{
    cm_error err = {0};
    cm_schedule schedule;
    size_t readers[MOST_FILES] = {0}, ranks = 1 + random_below(seed, MOST_RANKS);
    assert_true(cm_schedule_init(&schedule, &log->files, ranks, 1 + random_below(seed, 300), &err));
    memcpy(schedule.progress, log->progress, log->files.paths.count * sizeof *log->progress);
    for (; rounds && cm_schedule_next(&schedule); rounds--) {
        play_round(log, &schedule, readers);
        cm_pace_note(&schedule.pace, random_below(seed, ranks), CM_MIB, random_below(seed, 1000));
    }
    memcpy(log->progress, schedule.progress, log->files.paths.count * sizeof *log->progress);
    cm_schedule_free(&schedule);
    return rounds > 0;
}

TEST(every_byte_is_read_once_also_across_runs_at_other_rank_counts)
{
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        made_log log;
        make_log(&log, &seed, i % 3 == 0);
        while (!play_run(&log, i % 2 ? SIZE_MAX : 1 + random_below(&seed, 5), &seed)) {
        }
        for (size_t file = 0; file < log.files.paths.count; file++)
            assert_true(log.progress[file].done);
    }
}

TEST(files_that_cannot_be_sliced_are_read_side_by_side)
{
    cm_input_facts facts[] = {
        {.size = 100}, {.size = 100}, {.size = 100, .decoded_size = 100, .sliced = true}};
    cm_files files = {.paths.count = CM_COUNT_OF(facts), .facts = facts};
    cm_error err = {0};
    cm_schedule schedule;
    assert_true(cm_schedule_init(&schedule, &files, 4, 10, &err) && cm_schedule_next(&schedule));
    for (size_t rank = 0; rank < 4; rank++) {
        assert_int_equal(schedule.tasks[rank].file, CM_MIN(rank, 2));
        assert_int_equal(schedule.tasks[rank].follows, rank == 3);
    }
    cm_schedule_free(&schedule);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_is_read_once_also_across_runs_at_other_rank_counts),
        cmocka_unit_test(files_that_cannot_be_sliced_are_read_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
