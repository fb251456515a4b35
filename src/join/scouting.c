#include "join/scouting.h"

/* The later joins go first, since their keys may be columns of the earlier. */
bool cm_joins_enter_file(cm_joins *joins, size_t count, const cm_source *source, cm_rows *rows, cm_error *err)
{
    while (count && cm_join_enter(&joins->items[--count], source, rows, err)) {
    }
    return cm_ok(err);
}

bool cm_joins_enter_round(cm_joins *joins, size_t count, uint64_t round, cm_error *err)
{
    for (size_t i = 0; i < count && cm_ok(err); i++)
        cm_lookup_enter_step(&joins->items[i].lookup, round, err);
    return cm_ok(err);
}

bool cm_joins_fill(cm_joins *joins, size_t count, cm_rows *rows, cm_row_counts *counts, cm_error *err)
{
    const size_t before = rows->count;
    for (size_t i = 0; i < count; i++)
        if (!cm_join_fill(&joins->items[i], rows, joins->options->inner, &counts->unmatched[i], err))
            return false;
    counts->read += before - rows->count;
    counts->filtered += before - rows->count;
    return true;
}

typedef struct {
    uint64_t first_line, end_file;
} footprint;

typedef struct {
    cm_joins *joins;
    size_t index;
    cm_join *join;
    cm_rounds rounds;
    cm_rows *rows;
    cm_error failure; /* of the asking, which must not pass for a fault in the input */
} scout;

static cm_rows *enter(void *context, const cm_source *source, cm_error *err)
{
    scout *s = context;
    cm_rows_free(s->rows);
    s->rows = cm_rows_new(cm_source_columns(source)->count, err);
    return s->rows && cm_joins_enter_file(s->joins, s->index + 1, source, s->rows, err) ? s->rows : NULL;
}

static bool take(void *context, cm_rows *rows, cm_row_fault *fault, cm_error *err)
{
    scout *s = context;
    (void)fault, (void)err;
    const cm_text *keys =
        cm_ok(&s->failure) && cm_joins_fill(s->joins, s->index, rows, &(cm_row_counts){0}, &s->failure)
            ? cm_keys_of(&s->join->keys, rows, &s->failure)
            : NULL;
    if (keys)
        cm_lookup_ask(&s->join->lookup, keys, rows->count, &s->failure);
    return true;
}

/* The keys of a slice that was read in vain do no harm. */
static void forget(void *context)
{
    (void)context;
}

static bool commit(void *context, uint64_t first_line, cm_error *err)
{
    scout *s = context;
    if (cm_ok(err))
        *err = s->failure;
    footprint print = {first_line, s->rounds.schedule.end_file};
    if (cm_ok(err) && cm_buffer_append(&s->joins->trail, &print, sizeof print, err) &&
        cm_lookup_end_step(&s->join->lookup, err))
        cm_joins_enter_round(s->joins, s->index, s->rounds.count, err);
    return cm_team_agree(s->joins->space.team, err);
}

bool cm_scout(cm_joins *joins, size_t join, cm_error *err)
{
    scout s = {.joins = joins, .index = join, .join = &joins->items[join]};
    cm_rounds_plan plan = joins->rounds->plan;
    plan.consumer = (cm_row_consumer){&s, enter, take, forget, commit, NULL};
    joins->trail.length = 0;
    cm_joins_enter_round(joins, join, 0, err);
    if (cm_rounds_init(&s.rounds, plan, err)) {
        memcpy(s.rounds.schedule.progress, joins->rounds->schedule.progress,
               plan.files->paths.count * sizeof(cm_file_progress));
        s.rounds.consumed = joins->rounds->consumed;
        cm_rounds_run(&s.rounds, joins->watcher, err);
    }
    int64_t input_failed = s.rounds.fault_is_mine;
    cm_team_most(plan.team, &input_failed, 1);
    cm_rounds_free(&s.rounds);
    cm_rows_free(s.rows);
    if (input_failed) {
        joins->fault = *err;
        cm_error_clear(err);
    }
    return cm_ok(err);
}

bool cm_scout_check_round(const cm_joins *joins, uint64_t first_line, cm_error *err)
{
    const cm_rounds *rounds = joins->rounds;
    footprint print = {first_line, rounds->schedule.end_file};
    size_t end = rounds->count * sizeof print;
    if (!joins->scouted || cm_rounds_doomed(rounds) ||
        (end <= joins->trail.length &&
         memcmp(joins->trail.bytes + end - sizeof print, &print, sizeof print) == 0))
        return true;
    return cm_fail(err, "%s",
                   cm_ok(&joins->fault) ? "the log has changed while it was read" : joins->fault.message);
}
