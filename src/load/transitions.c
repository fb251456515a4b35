#include "load/transitions.h"

#include "base/json.h"
#include "base/notify.h"
#include "base/number.h"
#include "base/shell.h"

#define MOST_NAMED 5

static cm_lifecycle choose_mode(const cm_log *log, const bool *has)
{
    const cm_lifecycle asked = log->job->options->lifecycle;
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
    const bool pair = has[CM_KIND_START] && has[CM_KIND_COMPLETION];
    cm_notify(observer, "--lifecycle auto chose %s",
              pair ? "pair: a start and its completion are one event" : "all: each row is an event");
    return pair ? CM_LIFECYCLE_PAIR : CM_LIFECYCLE_ALL;
}

/* Some logs keep their real activities in the transition, and only a status in the name. */
static void offer_as_activity(const json_t *reading, cm_buffer *offer)
{
    const json_t *activity = json_object_get(reading, cm_role_option(CM_ROLE_ACTIVITY));
    const json_t *transition = json_object_get(reading, cm_role_option(CM_ROLE_LIFECYCLE));
    cm_error ignored = {0};
    if (json_array_size(activity) != 1 || !transition)
        return;
    cm_buffer_print(offer, &ignored, "; if transitions are part of the activity, give --activity");
    cm_append_shell_word(offer, cm_json_as_text(json_array_get(activity, 0)), &ignored);
    cm_buffer_print(offer, &ignored, " --activity");
    cm_append_shell_word(offer, cm_json_as_text(json_array_get(transition, 0)), &ignored);
    cm_buffer_print(offer, &ignored, " --lifecycle all");
}

/* "end" or "completed" is likely meant as a completion. Names the least, which is the same at any rank count.
 */
static void warn_of_strange_ones(const cm_log *log, const cm_dictionary *transitions)
{
    cm_text strange = {0};
    for (size_t id = 0; id < transitions->count; id++) {
        const cm_text name = cm_dictionary_text(transitions, id);
        if (!cm_transition_is_standard(name) && (!strange.length || cm_text_compare(name, strange) < 0))
            strange = name;
    }
    if (!strange.length || log->job->options->lifecycle == CM_LIFECYCLE_ALL)
        return;
    cm_buffer offer = {0};
    offer_as_activity(json_array_get(log->survey.readings, 0), &offer);
    cm_notify(&log->job->observer,
              "warning: the transition %s is neither \"start\" nor \"complete\", so its rows are %s%s",
              cm_show(strange).text, log->rules.lifecycle == CM_LIFECYCLE_ALL ? "not paired" : "left out",
              offer.length ? offer.bytes : "");
    cm_buffer_free(&offer);
}

/* A converted log has events, and no longer tells which of them were starts. */
static void warn_of_converted_logs(const cm_log *log)
{
    const cm_lifecycle asked = log->job->options->lifecycle;
    if (log->survey.converted && log->survey.has[CM_ROLE_LIFECYCLE] && log->files.paths.count > 1 &&
        (asked == CM_LIFECYCLE_AUTO || asked == CM_LIFECYCLE_PAIR))
        cm_notify(&log->job->observer,
                  "warning: a start in a converted log cannot pair with a completion in another file, so "
                  "work that spans both counts as two events; convert the original files together");
}

static uint16_t meaning_of(const cm_dictionary *transitions, size_t id)
{
    const cm_text name = cm_dictionary_text(transitions, id);
    size_t first = 0;
    while (!cm_text_same_name(cm_dictionary_text(transitions, first), name))
        first++;
    return (uint16_t)(cm_transition_kind_of(name) == CM_KIND_COMPLETION ? 0 : first + 1);
}

bool cm_settle_transitions(cm_log *log, cm_error *err)
{
    const cm_dictionary *transitions = &log->dictionaries.items[CM_TRANSITIONS].dictionary;
    cm_case_rules *rules = &log->rules;
    bool has[CM_TRANSITION_KINDS] = {false};
    for (size_t id = 0; id < transitions->count; id++) {
        rules->kinds[id] = (uint8_t)cm_transition_kind_of(cm_dictionary_text(transitions, id));
        rules->meanings[id] = meaning_of(transitions, id);
        has[rules->kinds[id]] = true;
    }
    rules->lifecycle = choose_mode(log, has);
    warn_of_strange_ones(log, transitions);
    warn_of_converted_logs(log);
    return rules->lifecycle != CM_LIFECYCLE_PAIR || !has[CM_KIND_SUSPEND] ||
           cm_schema_add_suspensions(&log->schema, err);
}

static void tell_of_vanished(const cm_log *log, const cm_activity_fate *fates)
{
    const cm_numbering *activities = &log->schema.activities;
    cm_buffer names = {0};
    cm_error ignored = {0};
    size_t count = 0;
    for (size_t id = 0; id < activities->count; id++)
        if (fates[id].left_out && !fates[id].events && count++ < MOST_NAMED)
            cm_buffer_print(&names, &ignored, "%s%s", count > 1 ? ", " : "",
                            cm_show(activities->names[id]).text);
    if (count > MOST_NAMED)
        cm_buffer_print(&names, &ignored, " and %s more activities", cm_show_count(count - MOST_NAMED).text);
    if (names.length)
        cm_notify(&log->job->observer,
                  "warning: --lifecycle %s leaves out every row of %s; --lifecycle all keeps them",
                  cm_lifecycle_names[log->rules.lifecycle], names.bytes);
    cm_buffer_free(&names);
}

bool cm_book_transitions(cm_log *log, cm_lifecycle_ledger *ledger, cm_error *err)
{
    const cm_team *team = &log->job->team;
    const cm_refinement *counts = &log->refinement;
    const char *mode = cm_lifecycle_names[log->rules.lifecycle];
    log->refinement = ledger->counts;
    cm_team_sum(team, (uint64_t *)&log->refinement, sizeof *counts / sizeof(uint64_t));
    log->rows.filtered += counts->duplicates + counts->left_out;
    if (log->rules.lifecycle == CM_LIFECYCLE_ALL)
        return true;

    uint64_t events = 0;
    cm_team_sum(team, (uint64_t *)ledger->fates,
                log->schema.activities.count * sizeof *ledger->fates / sizeof(uint64_t));
    log->quality.unpaired_starts = counts->unpaired_starts;
    for (const cm_activity_fate *fate = ledger->fates; fate < ledger->fates + log->schema.activities.count;
         fate++) {
        events += fate->events;
        log->quality.unpaired_completions += fate->unpaired_completions;
        log->quality.missing_starts += fate->starts ? fate->unpaired_completions : 0;
    }
    if (events == 0 && counts->left_out)
        return cm_fail(
            err, "--lifecycle %s leaves no events, since no row is a completion; try --lifecycle all", mode);
    cm_notify(&log->job->observer, "--lifecycle %s made %s events of %s rows", mode,
              cm_show_count(events).text, cm_show_count(events + counts->pairs + counts->left_out).text);
    tell_of_vanished(log, ledger->fates);
    return true;
}
