#include "load/log.h"

#include <stdlib.h>

#include "base/notify.h"
#include "base/number.h"
#include "commands/load/visit.h"
#include "load/cases/lookalikes.h"
#include "load/reading.h"
#include "load/stored.h"
#include "log/transition.h"
#include "options/settings.h"

const char *const cm_lifecycle_names[] = {"auto", "all", "complete", "pair"};

cm_time_rules cm_time_rules_of(const cm_options *options, cm_zone **zone, cm_error *err)
{
    *zone = options->timezone ? cm_zone_load(options->timezone, err) : NULL;
    return (cm_time_rules){.format = options->time_format,
                           .zone = *zone,
                           .day_order = options->day_first     ? CM_DAY_FIRST
                                        : options->month_first ? CM_MONTH_FIRST
                                                               : CM_DAY_ORDER_UNKNOWN};
}

static bool check_has_events(const cm_log *log, cm_error *err)
{
    if (log->rows.read > log->rows.rejected)
        return true;
    cm_error first = {0};
    if (cm_remarks_first(&log->rejections, log->files.paths.items, &first, err))
        return cm_fail(err, "the log has no events, since every row was rejected. The first is %s",
                       first.message);
    return cm_fail(err, "%s%s no events", log->files.paths.items[0],
                   log->files.paths.count > 1 ? " and the files after it have" : " has");
}

static cm_lifecycle choose_lifecycle(const cm_log *log)
{
    cm_lifecycle asked = log->job->options->lifecycle;
    const cm_observer *observer = &log->job->observer;
    if (!log->survey.has[CM_ROLE_LIFECYCLE]) {
        if (asked > CM_LIFECYCLE_ALL)
            cm_notify(observer,
                      "--lifecycle %s changes nothing, since no column holds transitions; name one with "
                      "--lifecycle-column",
                      cm_lifecycle_names[asked]);
        return CM_LIFECYCLE_ALL;
    }
    if (asked != CM_LIFECYCLE_AUTO)
        return asked;
    bool pair = log->vocabulary.has_starts && log->vocabulary.has_completions;
    cm_notify(observer, "--lifecycle auto chose %s",
              pair ? "pair: a start and its completion are one event" : "all: each row is an event");
    return pair ? CM_LIFECYCLE_PAIR : CM_LIFECYCLE_ALL;
}

static bool is_standard_transition(cm_text name)
{
    static const char *const others[] = {"schedule",  "assign",   "reassign", "suspend",
                                         "resume",    "withdraw", "autoskip", "manualskip",
                                         "ate_abort", "pi_abort", "unknown"};
    for (size_t i = 0; i < CM_COUNT_OF(others); i++)
        if (cm_text_equal_folded(cm_text_trim(name), cm_text_of(others[i])))
            return true;
    return cm_transition_kind_of(name) != CM_KIND_OTHER;
}

/* "end" or "completed" is likely meant as a completion. Names the least, which is the same at any
 * rank count. */
static void warn_of_strange_transitions(const cm_log *log)
{
    const cm_dictionary *transitions = &log->names[CM_TRANSITIONS].dictionary;
    cm_text strange = {0};
    for (size_t id = 0; id < transitions->count; id++) {
        cm_text name = cm_dictionary_text(transitions, id);
        if (!is_standard_transition(name) && (!strange.length || cm_text_compare(name, strange) < 0))
            strange = name;
    }
    if (strange.length && log->job->options->lifecycle != CM_LIFECYCLE_ALL)
        cm_notify(&log->job->observer,
                  "warning: the transition %s is neither \"start\" nor \"complete\", so %s",
                  cm_show(strange).text,
                  log->case_rules.lifecycle == CM_LIFECYCLE_ALL ? "its rows are not paired"
                                                                : "its rows are left out");
}

static bool prepare_cases(cm_log *log, const cm_log_wishes *wishes, cm_error *err)
{
    const cm_observer *observer = &log->job->observer;
    cm_vocabulary *vocabulary = &log->vocabulary;
    cm_vocabulary_add_transitions(vocabulary, &log->names[CM_TRANSITIONS].dictionary);
    log->case_rules.vocabulary = vocabulary;
    log->case_rules.lifecycle = choose_lifecycle(log);
    warn_of_strange_transitions(log);
    log->case_rules.dedupe = log->job->options->dedupe;
    log->case_rules.sink_wants_details = wishes->positions || wishes->annotator_count;
    return cm_numbering_init(&vocabulary->activities, &log->names[CM_ACTIVITIES].dictionary, wishes->renamer,
                             err) &&
           cm_numbering_init(&vocabulary->resources, &log->names[CM_RESOURCES].dictionary, (cm_renamer){0},
                             err) &&
           (!observer->notice || cm_warn_of_lookalikes(&vocabulary->activities, observer, err));
}

bool cm_log_open(cm_job *job, const cm_words *inputs, const cm_words *columns, cm_log *log, cm_error *err)
{
    *log = (cm_log){.job = job};
    cm_team_enter(&job->team, CM_PHASE_READING);
    log->time_rules = cm_time_rules_of(job->options, &log->zone, err);
    return cm_team_agree(&job->team, err) &&
           cm_files_find(cm_job_space(job, CM_SHARE_READER), inputs, job->options, &log->files, err) &&
           cm_joins_open(&log->joins, cm_job_space(job, CM_SHARE_JOINS), job->options, columns, &log->files,
                         &job->observer, err) &&
           cm_survey_files(&job->team, &log->files, job->options, columns, &job->observer, &log->survey, err);
}

bool cm_log_fill(cm_log *log, const cm_log_wishes *wishes, cm_error *err)
{
    if (!(cm_stored_suffices(log, wishes) ? cm_stored_open(log, err) : cm_log_read(log, wishes, err)))
        return false;
    if (check_has_events(log, err))
        prepare_cases(log, wishes, err);
    return cm_team_agree(&log->job->team, err);
}

bool cm_log_load(cm_job *job, const cm_words *inputs, const cm_log_wishes *wishes, cm_log *log, cm_error *err)
{
    return cm_log_open(job, inputs, &wishes->columns, log, err) && cm_log_fill(log, wishes, err);
}

static void book_refinement(cm_log *log, cm_refinement counts)
{
    bool first_visit = log->rows.used == 0;
    cm_team_sum(&log->job->team, (uint64_t *)&counts, sizeof counts / sizeof(uint64_t));
    log->refinement = counts;
    log->rows.filtered = log->dropped + counts.duplicates + counts.left_out;
    log->rows.used = log->rows.read - log->rows.rejected - log->rows.filtered;
    if (first_visit && log->case_rules.lifecycle != CM_LIFECYCLE_ALL)
        cm_notify(&log->job->observer, "--lifecycle %s made %s events of %s rows",
                  cm_lifecycle_names[log->case_rules.lifecycle],
                  cm_show_count(log->rows.used - counts.pairs).text,
                  cm_show_count(log->rows.used + counts.left_out).text);
}

bool cm_log_visit(cm_log *log, cm_case_sink sink, cm_error *err)
{
    cm_job *job = log->job;
    cm_refinement counts = {0};
    cm_team_enter(&job->team, CM_PHASE_COUNTING);
    if (log->store)
        cm_stored_visit(log, sink, err);
    else
        counts = cm_visit_buckets(log, sink, err);
    log->sink_ignores_ids = false;
    log->sharer = (cm_sharer){0};
    cm_team_enter(&job->team, CM_PHASE_REDUCING);
    if (!cm_team_agree(&job->team, err))
        return false;
    book_refinement(log, counts);
    return log->rows.used > 0 ||
           cm_fail(err, "--lifecycle %s leaves no events, since no row is a completion; try --lifecycle all",
                   cm_lifecycle_names[log->case_rules.lifecycle]);
}

void cm_log_drop_records(cm_log *log)
{
    cm_buckets_free(log->buckets);
    log->buckets = NULL;
    cm_event_store_close(log->store);
    log->store = NULL;
}

json_t *cm_log_settings(const cm_log *log, cm_error *err)
{
    json_t *settings = cm_options_settings(log->job->options, err);
    cm_day_order order = log->time_rules.day_order;
    json_object_set_new(settings, "lifecycle", json_string(cm_lifecycle_names[log->case_rules.lifecycle]));
    if (order != CM_DAY_ORDER_UNKNOWN)
        json_object_set_new(settings, order == CM_DAY_FIRST ? "day_first" : "month_first", json_true());
    json_object_set(settings, "read_as", log->survey.readings);
    return settings;
}

void cm_log_free(cm_log *log)
{
    cm_log_drop_records(log);
    free(log->owners);
    cm_spool_free(&log->rejections);
    cm_numbering_free(&log->vocabulary.activities);
    cm_numbering_free(&log->vocabulary.resources);
    for (cm_name_kind kind = 0; kind < CM_NAME_KINDS; kind++)
        cm_names_free(&log->names[kind]);
    cm_zone_free(log->zone);
    cm_survey_free(&log->survey);
    cm_joins_free(&log->joins);
    cm_files_free(&log->files);
    *log = (cm_log){0};
}
