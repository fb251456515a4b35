#include "commands/load/selection.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "options/words.h"
#include "select/case_filter.h"
#include "select/renames.h"
#include "select/wording.h"

/* The caller's wishes and the selection's. */
typedef struct {
    cm_words columns;
    cm_annotator *annotators;
    cm_log_wishes wishes;
} all_wishes;

static bool prepare(cm_selection *selection, cm_job *job, const cm_log_wishes *wishes, all_wishes *all,
                    cm_error *err)
{
    for (size_t i = 0; i < wishes->columns.count; i++)
        cm_words_add(&all->columns, wishes->columns.items[i], err);
    all->annotators = cm_allocate(wishes->annotator_count + 1, sizeof *all->annotators, err);
    for (size_t i = 0; all->annotators && i < wishes->annotator_count; i++)
        all->annotators[i] = wishes->annotators[i];
    cm_zone *zone = NULL;
    cm_time_rules rules = cm_time_rules_of(job->options, &zone, err);
    if (cm_ok(err) && cm_row_filter_init(&selection->rows, job->options, &all->columns, err))
        cm_case_tests_init(&selection->tests, job->options, &rules, err);
    cm_zone_free(zone);
    all->wishes = *wishes;
    all->wishes.columns = all->columns;
    all->wishes.annotators = all->annotators;
    all->wishes.sieve = cm_row_filter_sieve(&selection->rows);
    if (!cm_team_agree(&job->team, err) ||
        !cm_renames_load(&selection->renames, cm_job_space(job, CM_SHARE_EXTRAS / 2), job->options, err))
        return false;
    all->wishes.renamer = selection->rows.renamer = cm_renames_renamer(&selection->renames);
    return true;
}

/* --where comes after duplicates and transitions. Where there are none, a row can be dropped as it
 * is read. */
static void place_row_filter(cm_row_filter *filter, const cm_log *log, all_wishes *all)
{
    const cm_options *options = log->job->options;
    filter->drops =
        !options->dedupe && (options->lifecycle == CM_LIFECYCLE_ALL || !log->survey.has[CM_ROLE_LIFECYCLE]);
    if (cm_row_filter_marks_rows(filter))
        all->annotators[all->wishes.annotator_count++] = cm_row_filter_annotator(filter);
}

static cm_removal *add_removal(cm_selection *selection, cm_removal removal, cm_error *err)
{
    if (!CM_RESERVE(selection->removals, selection->removal_capacity, selection->removal_count + 1, err))
        return NULL;
    selection->removals[selection->removal_count] = removal;
    return &selection->removals[selection->removal_count++];
}

static void list_removals(cm_selection *selection, const cm_log *log, cm_error *err)
{
    const cm_options *options = log->job->options;
    selection->removal_count = 0;
    for (size_t i = 0; options->inner && i < options->join_count; i++) {
        cm_removal removal = {"--inner", log->rows.unmatched[i], CM_NOT_COUNTED};
        cm_removal_name(&removal, "--join", basename(options->joins[i].file));
        add_removal(selection, removal, err);
    }
    if (options->dedupe)
        add_removal(selection, (cm_removal){"--dedupe", log->refinement.duplicates, 0}, err);
    for (size_t i = 0; i < selection->rows.where.count; i++) {
        const cm_words *written = &selection->rows.where.items[i].written;
        cm_removal removal = {"", log->rows.unwanted[i] + selection->unwanted[i], CM_NOT_COUNTED};
        for (size_t part = 0; part < written->count; part++)
            cm_removal_name(&removal, "--where", written->items[part]);
        add_removal(selection, removal, err);
    }
    for (size_t i = 0; i < selection->tests.count; i++)
        add_removal(selection, selection->tests.items[i].removal, err);
    if (selection->has_top)
        add_removal(selection, selection->top.removal, err);
}

static bool account(cm_selection *selection, const cm_log *log, cm_error *err)
{
    list_removals(selection, log, err);
    bool none_left = log->rows.read == log->rows.rejected + log->rows.filtered;
    for (size_t i = selection->removal_count; none_left && i--;)
        if (selection->removals[i].events)
            cm_error_set(err, CM_FAILED, "%s leaves no events: it removes all %s that reach it",
                         selection->removals[i].what, cm_show_count(selection->removals[i].events).text);
    return cm_team_agree(&log->job->team, err);
}

static bool meet_log(cm_selection *selection, cm_log *log, cm_error *err)
{
    cm_job *job = log->job;
    /* Only its detail tells that an event stands for two rows. */
    log->case_rules.sink_wants_details |= (selection->tests.count || job->options->top_variants) &&
                                          log->case_rules.lifecycle == CM_LIFECYCLE_PAIR;
    /* Rows that an earlier run has read may hold any value. */
    if (!job->metrics.resumed_bytes &&
        !cm_row_filter_remark(&selection->rows, &job->team, &job->observer, err))
        return false;
    if (job->team.rank == 0)
        cm_renames_remark(&selection->renames, &log->names[CM_ACTIVITIES].dictionary, &job->observer, err);
    cm_case_tests_meet_log(&selection->tests, &log->vocabulary.activities, cm_log_is_timed(log),
                           &job->observer, err);
    return account(selection, log, err);
}

static void book_removed_rows(cm_log *log, uint64_t rows)
{
    cm_team_sum(&log->job->team, &rows, 1);
    log->rows.used -= rows;
    log->rows.filtered += rows;
}

static void sum_removal(const cm_team *team, cm_removal *removal)
{
    uint64_t sums[] = {removal->events, removal->cases};
    cm_team_sum(team, sums, CM_COUNT_OF(sums));
    removal->events = sums[0];
    removal->cases = sums[1];
}

static bool visit_filtered(cm_selection *selection, cm_log *log, cm_case_sink sink, cm_error *err)
{
    if (!selection->tests.count && !cm_row_filter_marks_rows(&selection->rows))
        return cm_log_visit(log, sink, err);
    cm_job *job = log->job;
    cm_case_filter filter =
        cm_case_filter_new(&selection->tests, sink, &job->scratch, cm_job_space(job, 1).memory);
    bool visited = cm_log_visit(log, cm_case_filter_sink(&filter), err);
    if (visited) {
        memcpy(selection->unwanted, filter.unwanted, sizeof filter.unwanted);
        cm_team_sum(&job->team, selection->unwanted, CM_MOST_CLAUSES);
        for (size_t i = 0; i < selection->tests.count; i++)
            sum_removal(&job->team, &selection->tests.items[i].removal);
        book_removed_rows(log, filter.removed_rows);
    }
    cm_case_filter_free(&filter);
    return visited;
}

/* The tally's memory is still free. */
static bool find_top_variants(cm_selection *selection, cm_log *log, cm_error *err)
{
    cm_job *job = log->job;
    cm_top_filter *top = &selection->top;
    if (!job->options->top_variants)
        return true;
    cm_variant_ranks_init(&top->ranks, cm_job_space(job, CM_SHARE_TALLY), log->vocabulary.activities.count,
                          !job->options->no_combine, err);
    if (!cm_team_agree(&job->team, err) ||
        !cm_selection_visit(selection, log, cm_top_filter_survey(top), err) ||
        !cm_top_filter_judge(top, job->options->top_variants, cm_job_space(job, 1), err))
        return false;
    snprintf(top->removal.what, sizeof top->removal.what, "--top-variants %" PRIu64,
             job->options->top_variants);
    sum_removal(&job->team, &top->removal);
    selection->has_top = true;
    return true;
}

bool cm_selection_load(cm_selection *selection, cm_job *job, const cm_log_wishes *wishes, cm_log *log,
                       cm_error *err)
{
    all_wishes all = {0};
    *log = (cm_log){0};
    bool loaded = prepare(selection, job, wishes, &all, err) &&
                  cm_log_open(job, &job->options->inputs, &all.columns, log, err);
    if (loaded)
        place_row_filter(&selection->rows, log, &all);
    loaded = loaded && cm_log_fill(log, &all.wishes, err) && meet_log(selection, log, err) &&
             find_top_variants(selection, log, err);
    cm_words_free(&all.columns);
    free(all.annotators);
    return loaded;
}

bool cm_selection_visit(cm_selection *selection, cm_log *log, cm_case_sink sink, cm_error *err)
{
    if (!visit_filtered(selection, log, selection->has_top ? cm_top_filter_sink(&selection->top, sink) : sink,
                        err))
        return false;
    if (selection->has_top)
        book_removed_rows(log, selection->top.removed_rows);
    return account(selection, log, err);
}

void cm_selection_free(cm_selection *selection)
{
    free(selection->removals);
    cm_top_filter_free(&selection->top);
    cm_lookup_free(&selection->renames);
    cm_row_filter_free(&selection->rows);
    cm_case_tests_free(&selection->tests);
    *selection = (cm_selection){0};
}
