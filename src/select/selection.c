#include "select/selection.h"

#include "base/memory.h"
#include "base/number.h"
#include "formats/columns/find.h"
#include "load/held.h"
#include "load/renames.h"
#include "load/stored.h"
#include "options/check.h"
#include "options/filter_sets.h"
#include "options/questions.h"
#include "options/words.h"
#include "select/calendar.h"
#include "select/case_filter.h"
#include "select/event_filter.h"
#include "select/wording.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define SHARE_OF_A_STAGE 1 /* percent of the budget, for what it holds back */

/* Collective, and may be entered with an error. */
static bool parse(cm_selection *selection, const cm_options *options, cm_job *job, cm_known_columns known,
                  cm_error *err)
{
    selection->options = options;
    cm_zone *zone = NULL;
    const cm_time_rules rules = cm_time_rules_of(options, &zone, err);
    if (cm_ok(err) && cm_predicates_init(&selection->predicates, options, known, err) &&
        cm_window_filter_init(&selection->window, options, &rules, err) &&
        cm_case_tests_init(&selection->tests, options, &rules, err))
        cm_case_tests_parse(&selection->tests, known, err);
    cm_calendar_of(job, options, zone, &selection->calendar, &selection->calendar_text, err);
    cm_zone_free(zone);
    return cm_ok(err);
}

/* The analyses' memory is still free. */
static bool find_top_variants(cm_selection *selection, cm_log *log, cm_error *err)
{
    cm_job *job = log->job;
    cm_top_filter *top = &selection->top;
    const uint64_t wanted = selection->options->top_variants;
    if (!wanted)
        return true;
    const cm_analysis_plan plan = {.options = selection->options,
                                   .schema = &log->schema,
                                   .budget = job->memory,
                                   .space = cm_job_space(job, CM_SHARE_ANALYSES)};
    cm_variant_ranks_init(&top->ranks, &plan, err);
    snprintf(top->removal.what, sizeof top->removal.what, "--top-variants %" PRIu64, wanted);
    return cm_team_agree(&job->team, err) &&
           cm_selection_scan(selection, log, (cm_scan){.sink = cm_top_filter_survey(top)}, err) &&
           cm_top_filter_judge(top, wanted, cm_job_space(job, SHARE_OF_A_STAGE), err);
}

static bool meet_log(cm_selection *selection, cm_log *log, cm_error *err)
{
    cm_job *job = log->job;
    const cm_schema *schema = &log->schema;
    const char *timed_option = schema->timed ? NULL : cm_question_that_needs_times(selection->options);
    if (timed_option)
        cm_error_set(err, CM_USAGE, "%s needs times, but the log has none", timed_option);
    if (cm_ok(err) &&
        (selection->predicates.is_pushed_down || cm_predicates_bind(&selection->predicates, schema, err)) &&
        cm_trim_filter_init(&selection->trim, selection->options, schema, err))
        cm_case_tests_meet_log(&selection->tests, schema, selection->calendar, &job->observer, err);
    return cm_team_agree(&job->team, err) && find_top_variants(selection, log, err);
}

static bool schema_has(const void *schema, const char *name)
{
    return cm_schema_find(schema, name) != CM_NO_ID;
}

bool cm_selection_of(cm_selection *selection, const cm_options *options, cm_log *log, cm_error *err)
{
    return parse(selection, options, log->job, (cm_known_columns){schema_has, &log->schema}, err) &&
           meet_log(selection, log, err);
}

static bool source_has(const void *source, const char *name)
{
    const cm_header *header = cm_source_columns(source);
    return cm_columns_named(header, header->count, name).fit > 0;
}

/* Where a ~ may be part of a column's name, the first file's header decides. */
static bool parse_conditions_again(cm_selection *selection, const cm_log *log, cm_error *err)
{
    const cm_input first = cm_files_input(&log->files, 0);
    cm_source *source = cm_source_open(&first, selection->options, &log->wanted, err);
    cm_predicates_free(&selection->predicates);
    const cm_known_columns known = {source_has, source};
    if (source && cm_predicates_init(&selection->predicates, selection->options, known, err))
        cm_case_tests_parse(&selection->tests, known, err);
    cm_source_close(source);
    return cm_team_agree(&log->job->team, err);
}

static void add_doubts(const cm_words *conditions, cm_words *columns, cm_error *err)
{
    for (size_t i = 0; i < conditions->count; i++)
        cm_condition_doubts(conditions->items[i], columns, err);
}

static bool open_log(cm_selection *selection, cm_job *job, const cm_projection *projection, cm_log *log,
                     cm_error *err)
{
    cm_projection tested = {0};
    cm_words wanted = {0};
    add_doubts(&job->options->where, &wanted, err);
    CM_FOR_EACH_FILTER_SET (set, job->options) {
        add_doubts(&set->case_where, &wanted, err);
        add_doubts(&set->case_value, &wanted, err);
    }
    const bool is_doubtful = wanted.count > 0;
    cm_predicates_project(&selection->predicates, &tested, err);
    cm_case_tests_project(&selection->tests, &tested, err);
    for (size_t i = 0; i < projection->named_count + tested.named_count; i++)
        cm_words_add(
            &wanted,
            (i < projection->named_count ? projection->named[i] : tested.named[i - projection->named_count])
                .name,
            err);
    const bool is_open = cm_log_open(job, &job->options->inputs, &wanted,
                                     is_doubtful ? (cm_partition_filter){0}
                                                 : cm_predicates_partition_filter(&selection->predicates),
                                     log, err);
    cm_projection_free(&tested);
    cm_words_free(&wanted);
    return is_open && (!is_doubtful || parse_conditions_again(selection, log, err));
}

static bool catalog_has(const void *catalog, const char *name)
{
    const cm_header *header = &((const cm_catalog *)catalog)->header;
    return cm_columns_named(header, header->count, name).fit > 0;
}

static bool borrow_log(cm_selection *selection, cm_job *job, cm_projection *projection, cm_log *log,
                       cm_error *err)
{
    if (parse(selection, job->options, job, (cm_known_columns){catalog_has, &job->loan->log->catalog}, err) &&
        cm_case_tests_project(&selection->tests, projection, err))
        cm_predicates_project(&selection->predicates, projection, err);
    return cm_log_borrow(job, projection, log, err) && meet_log(selection, log, err);
}

bool cm_selection_load(cm_selection *selection, cm_job *job, cm_projection *projection, cm_log *log,
                       cm_error *err)
{
    const cm_options *options = job->options;
    if (job->loan)
        return borrow_log(selection, job, projection, log, err);
    if (!parse(selection, options, job, (cm_known_columns){0}, err) ||
        !open_log(selection, job, projection, log, err))
        return false;
    /* --where comes after duplicates and transitions. Where there are none, a row can go as it is read,
     * unless its activity is needed to tell a slip from one that was not selected. */
    const bool may_drop = !options->dedupe && !cm_requires_activities(options) &&
                          (options->lifecycle == CM_LIFECYCLE_ALL || !log->survey.has[CM_ROLE_LIFECYCLE]);
    cm_load_plan plan = {.projection = projection};
    cm_case_tests_project(&selection->tests, projection, err);
    if (cm_stored_may_suffice(log))
        cm_predicates_project(&selection->predicates, projection, err);
    else
        plan.predicate =
            cm_predicates_push_down(&selection->predicates, cm_renames_renamer(&log->renames), may_drop);
    return cm_log_fill(log, &plan, err) && meet_log(selection, log, err);
}

void cm_selection_free(cm_selection *selection)
{
    free(selection->removals);
    cm_top_filter_free(&selection->top);
    cm_predicates_free(&selection->predicates);
    cm_case_tests_free(&selection->tests);
    cm_calendar_free(selection->calendar);
    cm_buffer_free(&selection->calendar_text);
    *selection = (cm_selection){0};
}

static void add_removal(cm_selection *selection, cm_removal removal, cm_error *err)
{
    if (CM_RESERVE(selection->removals, selection->removal_capacity, selection->removal_count + 1, err))
        selection->removals[selection->removal_count++] = removal;
}

/* Collective. */
static void add_summed_removal(cm_selection *selection, const cm_team *team, cm_removal own, cm_error *err)
{
    cm_team_sum(team, &own.events, 1);
    cm_team_sum(team, &own.cases, 1);
    add_removal(selection, own, err);
}

static void list_removals_of_load(cm_selection *selection, const cm_log *log, cm_error *err)
{
    const cm_options *options = log->job->options;
    for (size_t i = 0; options->inner && i < options->join_count; i++) {
        cm_removal removal = {"--inner", log->rows.unmatched[i], .cases = CM_NOT_COUNTED};
        cm_removal_name(&removal, "--join", basename(options->joins[i].file));
        add_removal(selection, removal, err);
    }
    if (options->dedupe)
        add_removal(selection, (cm_removal){"--dedupe", .events = log->refinement.duplicates}, err);
}

/* Collective. `failed` is as in cm_event_filter. */
static void list_removals(cm_selection *selection, const cm_log *log, uint64_t *failed, cm_error *err)
{
    const cm_team *team = &log->job->team;
    const cm_clauses *where = &selection->predicates.where;
    selection->removal_count = 0;
    list_removals_of_load(selection, log, err);
    cm_team_sum(team, failed + 1, where->count);
    for (size_t i = 0; i < where->count; i++) {
        cm_removal removal = {.events = log->rows.unwanted[i] + failed[1 + i], .cases = CM_NOT_COUNTED};
        for (size_t part = 0; part < where->items[i].written.count; part++)
            cm_removal_name(&removal, "--where", where->items[i].written.items[part]);
        add_removal(selection, removal, err);
    }
    for (size_t i = 0; i < CM_COUNT_OF(selection->window.removals); i++) {
        cm_removal removal = selection->window.removals[i];
        if (!removal.what[0])
            continue;
        cm_team_sum(team, &removal.events, 1);
        removal.cases = CM_NOT_COUNTED;
        add_removal(selection, removal, err);
    }
    if (selection->trim.is_used)
        add_summed_removal(selection, team, selection->trim.removal, err);
    for (size_t i = 0; i < selection->tests.count; i++)
        if (cm_case_test_refuses(&selection->tests.items[i]))
            add_summed_removal(selection, team, selection->tests.items[i].removal, err);
    if (selection->top.has_verdicts)
        add_summed_removal(selection, team, selection->top.removal, err);
    cm_removal lifecycle = {.events = log->refinement.left_out, .cases = log->refinement.left_out_cases};
    snprintf(lifecycle.what, sizeof lifecycle.what, "--lifecycle %s",
             cm_lifecycle_names[log->rules.lifecycle]);
    if (lifecycle.events)
        add_removal(selection, lifecycle, err);
}

/* Collective. */
static bool remark(cm_selection *selection, cm_job *job, cm_error *err)
{
    bool ok = cm_predicates_remark(&selection->predicates, &job->team, &job->observer, err);
    for (size_t i = 0; ok && i < selection->tests.count; i++)
        ok = cm_predicates_remark(&selection->tests.items[i].conditions, &job->team, &job->observer, err);
    return ok;
}

static bool account(cm_selection *selection, const cm_log *log, cm_event_filter *events,
                    const cm_case_filter *cases, cm_error *err)
{
    cm_job *job = log->job;
    const bool is_first = selection->rows.read == 0;
    uint64_t removed = events->removed_rows + selection->window.removed_rows + selection->trim.removed_rows +
                       cases->removed_rows + selection->top.removed_rows;
    cm_team_sum(&job->team, &removed, 1);
    selection->rows = log->rows;
    selection->rows.used -= removed;
    selection->rows.filtered += removed;
    list_removals(selection, log, events->failed, err);
    /* Rows that an earlier run has read may hold any value. */
    const bool remarks = is_first && !job->metrics.resumed_bytes;
    return cm_team_agree(&job->team, err) && (!remarks || remark(selection, job, err));
}

bool cm_selection_scan(cm_selection *selection, cm_log *log, cm_scan scan, cm_error *err)
{
    const cm_workspace space = cm_job_space(log->job, SHARE_OF_A_STAGE);
    if (selection->top.has_verdicts) {
        scan.sink = cm_top_filter_sink(&selection->top, cm_picker_new(scan.sink, space));
        scan.any_rank = false;
    }
    cm_case_filter cases =
        cm_case_filter_new(&selection->tests, selection->calendar, cm_picker_new(scan.sink, space));
    if (selection->tests.count)
        scan.sink = cm_case_filter_sink(&cases);
    if (selection->trim.is_used)
        scan.sink = cm_trim_filter_sink(&selection->trim, cm_picker_new(scan.sink, space));
    if (selection->window.is_used)
        scan.sink = cm_window_filter_sink(&selection->window, cm_picker_new(scan.sink, space));
    cm_event_filter events = {.predicates = &selection->predicates,
                              .picker = cm_picker_new(scan.sink, space)};
    if (cm_event_filter_is_needed(&selection->predicates))
        scan.sink = cm_event_filter_sink(&events);
    const bool scanned = cm_log_scan(log, scan, err) && account(selection, log, &events, &cases, err);
    cm_event_filter_free(&events);
    cm_picker_free(&selection->window.picker);
    cm_picker_free(&selection->trim.picker);
    cm_case_filter_free(&cases);
    return scanned;
}

bool cm_selection_check_left(const cm_selection *selection, const cm_log *log, cm_error *err)
{
    const size_t count =
        selection->removal_count - (log->refinement.left_out > 0); /* that entry applies first */
    for (size_t i = count; selection->rows.used == 0 && i--;)
        if (selection->removals[i].events)
            return cm_fail(err, "%s leaves no events: it removes all %s that reach it",
                           selection->removals[i].what, cm_show_count(selection->removals[i].events).text);
    return true;
}
