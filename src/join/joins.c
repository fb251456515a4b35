#include "join/joins.h"

#include <stdlib.h>

#include "base/notify.h"
#include "base/number.h"
#include "join/scouting.h"
#include "options/words.h"

/* Rows of a log are hardly shorter. */
#define SHORT_ROW 24
/* Going through a log for its keys takes about as long as indexing this share of its bytes. */
#define LOG_BYTES_PER_TABLE_BYTE 3

static const char *const strategy_names[] = {"auto", "broadcast", "repartition", "semi"};

static void tell_new_names(const cm_source *source, const cm_added_columns *added,
                           const cm_observer *observer)
{
    for (size_t i = 0; i < added->names.count; i++) {
        cm_text name = cm_header_name(&source->widened, source->header.count + i);
        if (!cm_text_equal(name, cm_header_name(&added->names, i)))
            cm_notify(observer, "--join: the name %s is taken, so the table's column is called %s",
                      cm_show(cm_header_name(&added->names, i)).text, cm_show(name).text);
    }
}

/* A wrong key is refused before a large table is read. */
static void try_first_file(cm_joins *joins, const cm_files *files, const cm_words *columns,
                           const cm_observer *observer, cm_error *err)
{
    cm_input input = cm_files_input(files, 0);
    cm_source *source = cm_source_open(&input, joins->options, columns, err);
    cm_rows *rows =
        source && source->header.count ? cm_rows_new(cm_source_columns(source)->count, err) : NULL;
    if (rows && cm_joins_enter_file(joins, joins->count, source, rows, err))
        tell_new_names(source, &joins->added, observer);
    cm_rows_free(rows);
    cm_source_close(source);
}

static bool list_names(cm_joins *joins, const cm_words *columns, cm_error *err)
{
    const cm_options *options = joins->options;
    cm_columns_wanted(options, columns, &joins->names, err);
    size_t wanted = joins->names.count;
    for (const cm_join_option *join = options->joins; join < options->joins + options->join_count; join++)
        for (size_t i = 0; i < join->on.count; i++)
            cm_words_add(&joins->names, strchr(join->on.items[i], '=') + 1, err);
    joins->wanted = (cm_words){joins->names.items, wanted};
    return cm_team_agree(joins->space.team, err);
}

bool cm_joins_open(cm_joins *joins, cm_workspace space, const cm_options *options, const cm_words *columns,
                   cm_files *files, const cm_observer *observer, cm_error *err)
{
    *joins = (cm_joins){.space = space, .options = options};
    if (options->join_count == 0)
        return true;
    if (options->join_count > CM_MOST_JOINS)
        return cm_fail_usage(err, "--join can be given %d times at most", CM_MOST_JOINS);
    joins->items = cm_allocate(options->join_count, sizeof *joins->items, err);
    if (!list_names(joins, columns, err))
        return false;
    for (size_t i = 0; i < options->join_count; i++) {
        cm_join *join = &joins->items[joins->count++];
        if (!cm_join_open(join, space, options, &options->joins[i], &joins->names,
                          cm_columns_all_wanted(options) ? NULL : &joins->wanted, &joins->added, err))
            return false;
        cm_notify(observer, "%s: %s", cm_join_table_path(&join->table), join->table.dialect);
    }
    files->added = &joins->added;
    if (space.team->rank == 0)
        try_first_file(joins, files, columns, observer, err);
    return cm_team_agree(space.team, err);
}

static void free_tables(cm_joins *joins)
{
    for (size_t i = 0; i < joins->count; i++)
        cm_join_free(&joins->items[i]);
    joins->count = 0;
    cm_buffer_free(&joins->trail);
}

void cm_joins_free(cm_joins *joins)
{
    free_tables(joins);
    free(joins->items);
    cm_words_free(&joins->names);
    cm_header_free(&joins->added.names);
    cm_header_free(&joins->added.full_names);
    *joins = (cm_joins){0};
}

/* What a table leaves of its share goes to the later ones. */
static bool load(cm_joins *joins, size_t i, cm_error *err)
{
    cm_join *join = &joins->items[i];
    cm_workspace space = joins->space;
    for (const cm_join *earlier = joins->items; earlier < join; earlier++)
        space.memory -= cm_lookup_claim(&earlier->lookup);
    cm_lookup_init(&join->lookup, cm_workspace_part(space, joins->count - i), err);
    return cm_join_table_load(&join->table, &join->lookup, joins->watcher, err) &&
           cm_lookup_settle(&join->lookup, joins->options->join_strategy,
                            joins->log_bytes / LOG_BYTES_PER_TABLE_BYTE, err) &&
           cm_join_table_check(&join->table, &join->lookup, err);
}

static bool load_all(cm_joins *joins, cm_error *err)
{
    for (size_t i = 0; i < joins->count; i++)
        cm_lookup_free(&joins->items[i].lookup);
    for (size_t i = 0; i < joins->count; i++)
        if (!load(joins, i, err))
            return false;
    return true;
}

bool cm_joins_load(cm_joins *joins, uint64_t log_bytes, cm_round_watcher watcher, cm_error *err)
{
    if (joins->count == 0)
        return true;
    joins->log_bytes = log_bytes;
    joins->watcher = watcher;
    cm_phase phase = cm_team_enter(joins->space.team, CM_PHASE_JOINING);
    bool loaded = load_all(joins, err);
    cm_team_enter(joins->space.team, phase);
    return loaded;
}

bool cm_joins_read_twice(const cm_joins *joins)
{
    for (size_t i = 0; i < joins->count; i++)
        if (cm_lookup_needs_asking(&joins->items[i].lookup))
            return true;
    return false;
}

uint64_t cm_joins_largest_chunk(const cm_joins *joins)
{
    uint64_t chunk = UINT64_MAX;
    for (size_t i = 0; i < joins->count; i++)
        if (cm_lookup_needs_asking(&joins->items[i].lookup))
            chunk = CM_MIN(chunk, cm_lookup_window_keys(&joins->items[i].lookup) * SHORT_ROW);
    return CM_MAX(chunk, CM_KIB);
}

static bool fetch_rows(cm_joins *joins, cm_error *err)
{
    /* A reading that starts again can use the same answers, unless the first had resumed further on. */
    if (joins->scouted && joins->scouted_from == joins->rounds->consumed)
        return true;
    if (joins->scouted && !load_all(joins, err))
        return false;
    joins->scouted_from = joins->rounds->consumed;
    for (size_t i = 0; i < joins->count; i++) {
        cm_join *join = &joins->items[i];
        if (!cm_lookup_needs_asking(&join->lookup))
            continue;
        joins->scouted = true;
        if (!cm_scout(joins, i, err) || !cm_lookup_answer(&join->lookup, err) ||
            !cm_join_table_check(&join->table, &join->lookup, err))
            return false;
    }
    return true;
}

static cm_rows *enter(void *context, const cm_source *source, cm_error *err)
{
    cm_joins *joins = context;
    cm_rows *rows = joins->next.enter(joins->next.context, source, err);
    return rows && cm_joins_enter_file(joins, joins->count, source, rows, err) ? rows : NULL;
}

static bool take(void *context, cm_rows *rows, cm_row_fault *fault, cm_error *err)
{
    cm_joins *joins = context;
    return cm_joins_fill(joins, joins->count, rows, joins->counts, err) &&
           (rows->count == 0 || joins->next.take(joins->next.context, rows, fault, err));
}

static void forget_strays(cm_joins *joins)
{
    for (size_t i = 0; i < joins->count; i++)
        joins->items[i].stray = joins->items[i].committed_stray;
}

static void forget(void *context)
{
    cm_joins *joins = context;
    forget_strays(joins);
    joins->next.forget(joins->next.context);
}

static bool commit(void *context, uint64_t first_line, cm_error *err)
{
    cm_joins *joins = context;
    for (size_t i = 0; i < joins->count; i++)
        joins->items[i].committed_stray = joins->items[i].stray;
    if (cm_scout_check_round(joins, first_line, err))
        cm_joins_enter_round(joins, joins->count, joins->rounds->count, err);
    return joins->next.commit(joins->next.context, first_line, err);
}

static bool announce(void *context, const cm_slice_report *own, cm_slice_report *all, cm_error *err)
{
    const cm_joins *joins = context;
    return joins->next.announce(joins->next.context, own, all, err);
}

bool cm_joins_attach(cm_joins *joins, cm_rounds *rounds, cm_row_counts *counts, cm_error *err)
{
    if (joins->count == 0)
        return true;
    joins->rounds = rounds;
    joins->counts = counts;
    joins->next = rounds->plan.consumer;
    rounds->plan.consumer = (cm_row_consumer){joins, enter, take, forget, commit, announce};
    cm_phase phase = cm_team_enter(joins->space.team, CM_PHASE_JOINING);
    if (fetch_rows(joins, err))
        cm_joins_enter_round(joins, joins->count, 0, err);
    forget_strays(joins);
    cm_team_enter(joins->space.team, phase);
    return cm_team_agree(joins->space.team, err);
}

size_t cm_joins_held(const cm_joins *joins)
{
    size_t held = 0;
    for (size_t i = 0; i < joins->count; i++)
        held += cm_lookup_claim(&joins->items[i].lookup);
    return held;
}

static void tell(const cm_joins *joins, size_t i, uint64_t rows, uint64_t unmatched,
                 const cm_observer *observer)
{
    const cm_join *join = &joins->items[i];
    const char *path = cm_join_table_path(&join->table);
    if (joins->options->join_strategy == CM_JOIN_BROADCAST && cm_lookup_needs_asking(&join->lookup))
        cm_notify(observer, "%s is too large to broadcast within --memory, so it was joined by %s", path,
                  strategy_names[join->lookup.strategy]);
    if (unmatched)
        cm_notify(observer, "%s of the log's %s rows have no match in %s, and %s%s%s",
                  cm_show_count(unmatched).text, cm_show_count(rows).text, path,
                  joins->options->inner ? "are left out" : "get empty values",
                  join->stray.text[0] ? "; one has the key " : "", join->stray.text);
}

/* Gives rank 0 the example of the first rank that has one. */
static void share_stray(const cm_team *team, cm_join *join)
{
    cm_error example = {0};
    if (join->stray.text[0])
        cm_error_set(&example, CM_FAILED, "%s", join->stray.text);
    cm_team_agree(team, &example);
    memcpy(join->stray.text, example.message, sizeof join->stray.text);
}

void cm_joins_finish(cm_joins *joins, const cm_row_counts *rows, const cm_observer *observer,
                     cm_metrics *metrics)
{
    for (size_t i = 0; i < joins->count; i++) {
        cm_lookup *lookup = &joins->items[i].lookup;
        cm_team_sum(joins->space.team, &lookup->moved_bytes, 1);
        metrics->joins[metrics->join_count++] = (cm_join_metrics){
            strategy_names[lookup->strategy], lookup->row_count, lookup->row_bytes, lookup->moved_bytes};
        share_stray(joins->space.team, &joins->items[i]);
        tell(joins, i, rows->read, rows->unmatched[i], observer);
    }
    free_tables(joins);
}
