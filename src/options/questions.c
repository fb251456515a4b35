#include "options/questions.h"

#include <stdlib.h>

#include "base/buffer.h"
#include "options/bands.h"
#include "options/filter_sets.h"
#include "options/value.h"
#include "options/words.h"

static cm_milestone_option *last_milestone(const cm_options *options)
{
    return options->milestone_count ? &options->milestones[options->milestone_count - 1] : NULL;
}

static cm_grouping_option *last_grouping(const cm_options *options)
{
    return options->grouping_count ? &options->groupings[options->grouping_count - 1] : NULL;
}

bool cm_has_deadline(const cm_options *options)
{
    for (size_t i = 0; i < options->milestone_count; i++)
        if (options->milestones[i].within != CM_UNSET)
            return true;
    return false;
}

const cm_grouping_option *cm_compared_grouping(const cm_options *options)
{
    for (size_t i = 0; i < options->grouping_count; i++)
        if (options->groupings[i].compare.count)
            return &options->groupings[i];
    return NULL;
}

static bool store_between(cm_options *options, const char *activity, cm_error *err)
{
    size_t capacity = options->milestone_count;
    if (!capacity || last_milestone(options)->activities.count == 2) {
        if (capacity == CM_MOST_QUESTIONS)
            return cm_fail_usage(err, "--between can be given %d times at most", CM_MOST_QUESTIONS);
        if (!CM_RESERVE(options->milestones, capacity, options->milestone_count + 1, err))
            return false;
        options->milestones[options->milestone_count++] =
            (cm_milestone_option){.within = CM_UNSET, .set = cm_last_filter_set(options)};
    }
    return cm_words_add(&last_milestone(options)->activities, activity, err);
}

static bool store_within(cm_options *options, const cm_option *option, const char *value, cm_error *err)
{
    cm_milestone_option *milestone = last_milestone(options);
    if (!milestone || milestone->within != CM_UNSET)
        return cm_fail_usage(err,
                             "each --within needs its own --between before it: --between A B --within 48h");
    return cm_option_store_duration(options, option, value, &milestone->within, err);
}

static bool store_by(cm_options *options, const char *column, cm_error *err)
{
    const cm_grouping_option *last = last_grouping(options);
    if (last && !last->bands.written && !last->compare.count && strcmp(last->column, column) == 0)
        return true;
    size_t capacity = options->grouping_count;
    if (capacity == CM_MOST_QUESTIONS)
        return cm_fail_usage(err, "--by can be given %d times at most", CM_MOST_QUESTIONS);
    if (!CM_RESERVE(options->groupings, capacity, options->grouping_count + 1, err))
        return false;
    options->groupings[options->grouping_count++] =
        (cm_grouping_option){.column = cm_format(err, "%s", column)};
    return cm_ok(err);
}

static bool store_bands(cm_grouping_option *grouping, const char *value, cm_error *err)
{
    if (!grouping || grouping->bands.written)
        return cm_fail_usage(err,
                             "each --bands needs its own --by before it: --by Amount --bands 5000,25000");
    return cm_bands_parse(&grouping->bands, value, err);
}

static bool store_compare(cm_options *options, const char *value, cm_error *err)
{
    cm_grouping_option *grouping = last_grouping(options);
    const cm_grouping_option *compared = cm_compared_grouping(options);
    if (!grouping)
        return cm_fail_usage(err, "--compare needs a --by before it: --by Region --compare North South");
    if (compared && compared->compare.count == 2)
        return cm_fail_usage(err, "--compare can be given only once");
    return cm_words_add(&grouping->compare, value, err);
}

bool cm_questions_store(cm_options *options, const cm_option *option, const char *value, cm_error *err)
{
    switch (option->kind) {
    case CM_OPTION_BETWEEN:
        return store_between(options, value, err);
    case CM_OPTION_WITHIN:
        return store_within(options, option, value, err);
    case CM_OPTION_BY:
        return store_by(options, value, err);
    case CM_OPTION_BANDS:
        return store_bands(last_grouping(options), value, err);
    default:
        return store_compare(options, value, err);
    }
}

static json_t *entry_json(const cm_options *options, cm_option_kind kind, size_t i)
{
    switch (kind) {
    case CM_OPTION_BETWEEN:
        return cm_words_json(&options->milestones[i].activities);
    case CM_OPTION_WITHIN:
        return options->milestones[i].within == CM_UNSET
                   ? json_null()
                   : cm_json_seconds((uint64_t)options->milestones[i].within);
    case CM_OPTION_BY:
        return cm_json_string(options->groupings[i].column);
    case CM_OPTION_BANDS:
        return cm_json_string(options->groupings[i].bands.written);
    default:
        return options->groupings[i].compare.count ? cm_words_json(&options->groupings[i].compare)
                                                   : json_null();
    }
}

json_t *cm_questions_setting(const cm_options *options, cm_option_kind kind)
{
    const size_t count = kind < CM_OPTION_BY ? options->milestone_count : options->grouping_count;
    if (kind == CM_OPTION_BY && count == 1) /* a text, as readers of 1.0.0's summary expect */
        return entry_json(options, kind, 0);
    json_t *entries = json_array();
    bool given = false;
    for (size_t i = 0; i < count; i++) {
        json_t *entry = entry_json(options, kind, i);
        given |= !json_is_null(entry);
        cm_json_append(&entries, entry);
    }
    if (given)
        return entries;
    json_decref(entries);
    return json_null();
}

static const char *conflict(const cm_options *o)
{
    const cm_grouping_option *compared = cm_compared_grouping(o);
    if (o->trim.count > 2)
        return "--trim can be given only once";
    if (o->trim.count % 2 || (o->milestone_count && last_milestone(o)->activities.count % 2))
        return "--trim and --between each need two activities";
    if (compared &&
        (compared->compare.count < 2 || !strcmp(compared->compare.items[0], compared->compare.items[1])))
        return "--compare needs two different values: --by Region --compare North South";
    if (o->outcome && !o->grouping_count && !o->drivers)
        return "--outcome needs --by COL or --drivers, which count it";
    if (o->command != CM_CONVERT && o->command != CM_EXPLORE && o->keep.count && !o->case_table)
        return "--keep adds a column to the table of cases, so it needs --case-table";
    return NULL;
}

static bool check_compared_band(const cm_bands *bands, const char *value, cm_error *err)
{
    cm_buffer names = {0};
    bool known = !bands->written || !*value;
    for (size_t i = 0; i < bands->names.count; i++) {
        known |= strcmp(value, bands->names.items[i]) == 0;
        cm_buffer_print(&names, err, " '%s'", bands->names.items[i]);
    }
    if (!known)
        cm_error_set(err, CM_USAGE, "--compare: there is no band %s, only%s", cm_show(cm_text_of(value)).text,
                     names.bytes);
    cm_buffer_free(&names);
    return cm_ok(err);
}

bool cm_questions_check(const cm_options *options, cm_error *err)
{
    const char *problem = conflict(options);
    if (problem)
        return cm_fail_usage(err, "%s", problem);
    if (cm_counts_working_time(options) && options->given_in_days)
        return cm_fail_usage(err,
                             "with --hours or --holidays a day could mean 8 hours or 24; give --%s in hours, "
                             "such as 40h",
                             options->given_in_days);
    const cm_grouping_option *compared = cm_compared_grouping(options);
    return !compared || (check_compared_band(&compared->bands, compared->compare.items[0], err) &&
                         check_compared_band(&compared->bands, compared->compare.items[1], err));
}

void cm_questions_free(cm_options *options)
{
    for (size_t i = 0; i < options->milestone_count; i++)
        cm_words_free(&options->milestones[i].activities);
    for (size_t i = 0; i < options->grouping_count; i++) {
        free(options->groupings[i].column);
        cm_bands_free(&options->groupings[i].bands);
        cm_words_free(&options->groupings[i].compare);
    }
    free(options->milestones);
    free(options->groupings);
}
