#include "formats/zip/members.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/number.h"
#include "files/stream.h"
#include "formats/columns/column_names.h"
#include "formats/columns/fit.h"
#include "formats/table.h"
#include "options/words.h"

#define MOST_NOTICES 8
#define GLANCE 4096

static bool is_named(const cm_input_entry *member, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (fnmatch(patterns[i], strrchr(member->path, '/') + 1, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

/* These may well list the columns of the log. */
static bool is_named_as_prose(const cm_input_entry *member)
{
    static const char *const patterns[] = {"readme", "readme.*", "license*", "licence*", "*.md"};
    return is_named(member, patterns, CM_COUNT_OF(patterns));
}

static bool is_named_as_log(const cm_input_entry *member)
{
    static const char *const patterns[] = {"*.csv", "*.tsv", "*.xes",  "*.jsonl", "*.ndjson", "*.parquet",
                                           "*.gz",  "*.zst", "*.xlsx", "*.xlsm",  "*.zip",    "*.h5"};
    return is_named(member, patterns, CM_COUNT_OF(patterns));
}

/* Whether its first line has two usual headers, or it has the tag of XES; in UTF-16 too. */
static bool starts_as_log(const cm_input *input, cm_error *err)
{
    char start[GLANCE + 1];
    size_t got = 0, length = 0, names = 0;
    cm_stream *stream = cm_input_stream(input, NULL, err);
    if (stream && cm_stream_read(stream, 0, start, GLANCE, &got, err))
        for (size_t i = 0; i < got; i++)
            if (start[i] > 0)
                start[length++] = start[i];
    cm_stream_close(stream);
    start[length] = '\0';
    for (const char *at = start, *end = start + strcspn(start, "\r\n"); at < end; at += length + 1) {
        length = strcspn(at, ",;\t|\r\n");
        names += cm_name_read((cm_text){at, length}).match >= CM_MATCH_USUAL;
    }
    return names >= 2 || strstr(start, "<log ") || strstr(start, "<log>");
}

static bool judge(cm_input *input, const cm_options *options, cm_fit *fit, cm_error *err)
{
    *fit = CM_FITS;
    if (!cm_input_examine(input, options, err))
        return false;
    if (cm_input_needs_copy(&input->facts) || cm_format_of(input)->unfold)
        return true;
    cm_source *source = cm_source_open(input, options, NULL, err);
    if (source)
        *fit = cm_header_fit(&source->header, options, source->untimed);
    cm_source_close(source);
    return cm_ok(err);
}

bool cm_member_examine(cm_input_entry *member, const cm_options *options, cm_error *err)
{
    member->state.fit = CM_FITS_NOT;
    if (is_named_as_prose(member))
        return true;
    cm_input input = cm_entry_input(member);
    cm_error refusal = {0};
    cm_fit fit;
    if (judge(&input, options, &fit, &refusal)) {
        member->facts = input.facts;
        member->state.fit = fit;
        return true;
    }
    if (!input.facts.foreign &&
        (cm_format_of(&input)->binary || is_named_as_log(member) || starts_as_log(&input, err)))
        cm_error_set(err, refusal.status, "%s", refusal.message);
    return cm_ok(err) && (member->refusal = cm_format(err, "%s", refusal.message));
}

static void tell_passed_over(const cm_input_entry *member, const cm_options *options, cm_words *notices,
                             cm_error *err)
{
    if (member->refusal)
        cm_words_print(notices, err, "passed over: %s", member->refusal);
    else
        cm_words_print(notices, err, "passed over: %s, which is %s", member->path,
                       options->table_keys.count ? "not the table with that key" : "no log");
}

/* Where no member fits, those that come nearest are kept: the error about their columns says most. */
static cm_fit best_fit(cm_input_entry *members, size_t count, const cm_options *options, cm_error *err)
{
    const cm_input_entry *partial = NULL, *explained = members;
    cm_fit best = CM_FITS_NOT;
    for (const cm_input_entry *member = members + count; member-- > members;) {
        best = CM_MAX(best, member->state.fit);
        partial = member->state.fit == CM_FITS_PARTLY ? member : partial;
        explained = member->refusal ? member : explained;
    }
    if (best == CM_FITS_NOT && explained->refusal)
        cm_error_set(err, CM_FAILED, "the archive holds no log: %s", explained->refusal);
    else if (best == CM_FITS_NOT)
        cm_error_set(err, CM_FAILED, "the archive holds no log, but only %s%s", members->path,
                     count > 1 ? " and the like" : "");
    else if (best == CM_FITS && partial && !options->table_keys.count && options->command != CM_INSPECT)
        cm_error_set(err, CM_FAILED,
                     "%s has only some of a log's columns, unlike other members; choose those to read with "
                     "--member PATTERN, or see them with casemill inspect",
                     partial->path);
    return options->table_keys.count ? best : CM_MIN(best, CM_FITS_PARTLY);
}

static void choose_in_archive(cm_input_entry *members, size_t count, const cm_options *options,
                              cm_entries *chosen, cm_words *notices, cm_error *err)
{
    cm_fit least = best_fit(members, count, options, err);
    size_t passed = 0;
    for (cm_input_entry *member = members; member < members + count && cm_ok(err); member++)
        if (member->state.fit >= least)
            cm_entries_add(chosen, member, err);
        else if (passed++ < MOST_NOTICES)
            tell_passed_over(member, options, notices, err);
    if (passed > MOST_NOTICES)
        cm_words_print(notices, err, "passed over: %s more members that are no log",
                       cm_show_count(passed - MOST_NOTICES).text);
}

bool cm_members_choose(cm_entries *entries, const cm_options *options, cm_words *notices, cm_error *err)
{
    cm_entries chosen = {0};
    for (size_t begin = 0, end; begin < entries->count && cm_ok(err); begin = end) {
        cm_input_entry *first = &entries->items[begin];
        for (end = begin + 1;
             end < entries->count && entries->items[end].state.archive == first->state.archive;)
            end++;
        if (first->facts.origin.depth)
            choose_in_archive(first, end - begin, options, &chosen, notices, err);
        else
            cm_entries_add(&chosen, first, err);
    }
    cm_entries_free(entries);
    *entries = chosen;
    return cm_ok(err);
}
