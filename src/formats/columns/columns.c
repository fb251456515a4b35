#include "formats/columns/columns.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/columns/column_names.h"
#include "formats/signature.h"
#include "log/exported.h"
#include "options/words.h"

static const struct {
    const char *option, *noun;
    const char *in_table, *in_xes; /* of a converted log */
} role_names[CM_ROLE_COUNT] = {
    [CM_ROLE_CASE] = {"case", "case id", "case", "case:concept:name"},
    [CM_ROLE_ACTIVITY] = {"activity", "activity", "activity", "concept:name"},
    [CM_ROLE_TIME] = {"time", "time", "start", CM_EXPORT_XES_START},
    [CM_ROLE_END_TIME] = {"end-time", "end time", "end", "time:timestamp"},
    [CM_ROLE_RESOURCE] = {"resource", "resource", "resource", "org:resource"},
    [CM_ROLE_ORDER] = {"order", "order", CM_EXPORT_ORDER, CM_EXPORT_ORDER},
    [CM_ROLE_LIFECYCLE] = {"lifecycle-column", "lifecycle transition", NULL, NULL},
    [CM_ROLE_INSTANCE] = {"instance", "activity instance", NULL, NULL},
    [CM_ROLE_SUSPENDED] = {"suspended", "suspensions", CM_EXPORT_SUSPENDED, CM_EXPORT_SUSPENDED},
};

const char *cm_role_option(cm_role role)
{
    return role_names[role].option;
}

typedef struct {
    const cm_header *header;
    size_t own_count;
    const cm_options *options;
    const char *path;
    cm_columns *columns;
    cm_name_reading *readings; /* of the file's own columns */
} resolver;

static bool take_named(resolver *r, cm_role role, cm_words names, cm_error *err)
{
    char option[32];
    snprintf(option, sizeof option, "--%s", cm_role_option(role));
    size_t most = role == CM_ROLE_TIME || role == CM_ROLE_END_TIME ? 2 : CM_MAX_KEY_COLUMNS;
    if (names.count > most)
        return cm_fail_usage(err, "%s can be given at most %zu times", option, most);
    cm_role_columns *taken = &r->columns->roles[role];
    for (; taken->count < names.count; taken->count++)
        if (!cm_column_find(r->header, names.items[taken->count], option, r->path,
                            &taken->columns[taken->count], err))
            return false;
    return true;
}

static bool take_one_named(resolver *r, cm_role role, char *name, cm_error *err)
{
    return take_named(r, role, (cm_words){&name, name != NULL}, err);
}

static bool take_all_named(resolver *r, cm_error *err)
{
    const cm_options *options = r->options;
    return take_named(r, CM_ROLE_CASE, options->case_columns, err) &&
           take_named(r, CM_ROLE_ACTIVITY, options->activity_columns, err) &&
           (options->no_time || (take_named(r, CM_ROLE_TIME, options->time_columns, err) &&
                                 take_named(r, CM_ROLE_END_TIME, options->end_time_columns, err))) &&
           take_one_named(r, CM_ROLE_RESOURCE, options->resource_column, err) &&
           take_one_named(r, CM_ROLE_ORDER, options->order_column, err) &&
           take_one_named(r, CM_ROLE_LIFECYCLE, options->lifecycle_column, err);
}

static bool has(const resolver *r, cm_role role)
{
    return r->columns->roles[role].count > 0;
}

bool cm_columns_play(const cm_columns *columns, cm_role role, size_t column)
{
    const cm_role_columns *taken = &columns->roles[role];
    for (size_t i = 0; i < taken->count; i++)
        if (taken->columns[i] == column)
            return true;
    return false;
}

/* A usual header may play two parts, as under --activity Resource; a time or a loose match plays one. */
static bool is_available(const resolver *r, size_t column)
{
    bool loose = r->readings[column].match == CM_MATCH_LOOSE;
    for (cm_role role = 0; role < CM_ROLE_COUNT; role++)
        if (cm_columns_play(r->columns, role, column) &&
            (loose || role == CM_ROLE_TIME || role == CM_ROLE_END_TIME))
            return false;
    return true;
}

static cm_candidates columns_meaning(const resolver *r, cm_meaning meaning)
{
    cm_candidates best = CM_NO_CANDIDATES;
    for (size_t column = 0; column < r->own_count; column++)
        if (r->readings[column].match && r->readings[column].meaning == meaning && is_available(r, column))
            cm_candidates_offer(&best, column, r->readings[column].match);
    return best;
}

static bool fail_tie(const resolver *r, cm_role role, uint32_t a, uint32_t b, cm_error *err)
{
    r->columns->roles[role].unsettled = true;
    return cm_fail(err, "%s: both %s and %s could be the %s; choose with --%s%s. The header has: %s", r->path,
                   cm_show(cm_header_name(r->header, CM_MIN(a, b))).text,
                   cm_show(cm_header_name(r->header, CM_MAX(a, b))).text, role_names[role].noun,
                   cm_role_option(role),
                   role == CM_ROLE_TIME ? " (and --end-time, if one of them is the end)" : "",
                   cm_header_listing(r->header).text);
}

static bool take_guess(resolver *r, cm_role role, cm_candidates best, cm_error *err)
{
    if (has(r, role) || !best.fit)
        return true;
    if (best.second != CM_NO_COLUMN)
        return fail_tie(r, role, best.first, best.second, err);
    r->columns->roles[role] = (cm_role_columns){.count = 1, .columns = {best.first}, .guessed = true};
    return true;
}

/* Like take_guess, but "Start Date" beside "Start Time" is one time in two columns. */
static bool take_time_guess(resolver *r, cm_role role, cm_candidates best, cm_error *err)
{
    if (has(r, role) || !best.fit)
        return take_guess(r, role, best, err);
    for (uint32_t other = 0; other < r->own_count; other++) {
        bool date_first = cm_names_are_date_and_time(&r->readings[best.first], &r->readings[other]);
        if ((date_first || cm_names_are_date_and_time(&r->readings[other], &r->readings[best.first])) &&
            (best.second == CM_NO_COLUMN || best.second == other)) {
            r->columns->roles[role] = (cm_role_columns){
                .count = 2,
                .columns = {date_first ? best.first : other, date_first ? other : best.first},
                .guessed = true};
            return true;
        }
    }
    return take_guess(r, role, best, err);
}

/* An end is guessed only beside a start, and only if its header is as plain as the start's. */
static bool guess_end(resolver *r, cm_error *err)
{
    const cm_role_columns *time = &r->columns->roles[CM_ROLE_TIME];
    uint32_t last = time->count ? time->columns[time->count - 1] : CM_NO_COLUMN;
    if (last >= r->own_count || !r->readings[last].match || r->readings[last].meaning != CM_MEANS_START)
        return true;
    cm_candidates end = columns_meaning(r, CM_MEANS_END), plain = columns_meaning(r, CM_MEANS_TIME);
    if (end.fit >= r->readings[last].match)
        return take_time_guess(r, CM_ROLE_END_TIME, end, err);
    if (plain.fit == CM_MATCH_STANDARD)
        return take_guess(r, CM_ROLE_END_TIME, plain, err);
    return true;
}

static bool guess_time(resolver *r, cm_error *err)
{
    if (has(r, CM_ROLE_TIME))
        return true;
    cm_candidates plain = columns_meaning(r, CM_MEANS_TIME), start = columns_meaning(r, CM_MEANS_START),
                  end = columns_meaning(r, CM_MEANS_END);
    /* pm4py keeps an event's start in start_timestamp, and then its end in time:timestamp. */
    bool pm4py_interval = plain.fit == CM_MATCH_STANDARD && start.fit &&
                          strcmp(r->readings[start.first].plain, "starttimestamp") == 0;
    if (pm4py_interval)
        return take_guess(r, CM_ROLE_TIME, start, err);
    if (start.fit && start.fit < end.fit && plain.fit <= end.fit)
        return fail_tie(r, CM_ROLE_TIME, start.first, end.first, err);
    cm_candidates rival = start.fit >= end.fit ? start : end;
    if (plain.fit && plain.fit == rival.fit)
        return fail_tie(r, CM_ROLE_TIME, plain.first, rival.first, err);
    return take_time_guess(r, CM_ROLE_TIME, plain.fit > rival.fit ? plain : rival, err);
}

static void guess_all(resolver *r, cm_error *err)
{
    r->readings = cm_allocate(r->own_count, sizeof *r->readings, err);
    if (!r->readings)
        return;
    for (size_t column = 0; column < r->own_count; column++)
        r->readings[column] = cm_name_read(cm_header_name(r->header, column));
    cm_candidates instance = columns_meaning(r, CM_MEANS_INSTANCE);
    take_guess(r, CM_ROLE_CASE, columns_meaning(r, CM_MEANS_CASE), err);
    take_guess(r, CM_ROLE_ACTIVITY, columns_meaning(r, CM_MEANS_ACTIVITY), err);
    if (!r->options->no_time && guess_time(r, err))
        guess_end(r, err);
    take_guess(r, CM_ROLE_RESOURCE, columns_meaning(r, CM_MEANS_RESOURCE), err);
    take_guess(r, CM_ROLE_LIFECYCLE, columns_meaning(r, CM_MEANS_LIFECYCLE), err);
    if (instance.second == CM_NO_COLUMN)
        take_guess(r, CM_ROLE_INSTANCE, instance, err);
    free(r->readings);
}

static bool has_column(const cm_header *header, size_t count, const char *name)
{
    return cm_columns_named(header, count, name).fit > 0;
}

cm_exported cm_header_exported(const cm_header *header, size_t own_count)
{
    if (!has_column(header, own_count, CM_EXPORT_ORDER))
        return CM_NOT_EXPORTED;
    if (has_column(header, own_count, "case") &&
        cm_text_equal(cm_header_name(header, own_count - header->key_count - 1), cm_text_of(CM_EXPORT_ORDER)))
        return CM_EXPORTED_TABLE;
    return has_column(header, 1, "case:concept:name") ? CM_EXPORTED_XES : CM_NOT_EXPORTED;
}

static cm_candidates exported_column(const resolver *r, cm_role role)
{
    bool xes = r->columns->exported == CM_EXPORTED_XES;
    if (xes && !has_column(r->header, r->own_count, CM_EXPORT_XES_START)) /* events are instants */
        role = role == CM_ROLE_TIME ? CM_ROLE_END_TIME : role == CM_ROLE_END_TIME ? CM_ROLE_TIME : role;
    return cm_columns_named(r->header, r->own_count,
                            xes ? role_names[role].in_xes : role_names[role].in_table);
}

static void take_exported(resolver *r)
{
    for (cm_role role = 0; role < CM_ROLE_COUNT; role++) {
        if (has(r, role) || !role_names[role].in_table)
            continue;
        cm_candidates named = exported_column(r, role);
        bool unwanted = (role == CM_ROLE_TIME && r->options->no_time) ||
                        (role == CM_ROLE_END_TIME &&
                         !cm_columns_play(r->columns, CM_ROLE_TIME, exported_column(r, CM_ROLE_TIME).first));
        if (named.fit && !unwanted)
            r->columns->roles[role] = (cm_role_columns){.count = 1, .columns = {named.first}};
    }
}

static bool looks_like_a_time(cm_text name)
{
    size_t digits = 0;
    for (size_t i = 0; i < name.length; i++)
        digits += isdigit((unsigned char)name.bytes[i]) != 0;
    return digits >= 6 && 3 * digits >= name.length;
}

static bool has_object_columns(const resolver *r)
{
    bool found = false;
    for (size_t column = 0; column < r->own_count; column++)
        found |= cm_name_is_of_objects(cm_header_name(r->header, column));
    return found;
}

static void require(const resolver *r, cm_role role, cm_error *err)
{
    if (has(r, role))
        return;
    r->columns->roles[role].unsettled = true;
    if (role == CM_ROLE_CASE && has_object_columns(r))
        cm_error_set(err, CM_FAILED,
                     "%s is " CM_OBJECT_CENTRIC "; " CM_FLATTEN
                     ". If each row has one object in a column, name that with --case",
                     r->path);
    const char *hint = role == CM_ROLE_TIME ? ", or give --no-time" : "";
    for (size_t column = 0; column < r->own_count; column++)
        if (looks_like_a_time(cm_header_name(r->header, column)))
            hint = ", and add --no-header if the file starts with an event";
    if (r->own_count == 1)
        hint = ", and give --delimiter if the file has more than one column";
    cm_error_set(
        err, CM_FAILED, "%s: cannot tell which column holds the %s; name it with --%s%s. The header has: %s",
        r->path, role_names[role].noun, cm_role_option(role), hint, cm_header_listing(r->header).text);
}

/* With columns given by position, a file that has no header would lose its first event unnoticed. */
static bool check_header_is_no_event(const resolver *r, cm_error *err)
{
    const cm_words *ids = &r->options->case_columns;
    bool suspect_all =
        !has(r, CM_ROLE_TIME) && ids->count && !ids->items[0][strspn(ids->items[0], "0123456789")];
    for (size_t column = 0; column < r->header->count; column++) {
        cm_text name = cm_header_name(r->header, column);
        if ((suspect_all || cm_columns_play(r->columns, CM_ROLE_TIME, column)) && looks_like_a_time(name) &&
            !cm_name_read(name).match)
            return cm_fail(
                err,
                "%s: the header of column %zu is itself a time, %s; add --no-header if the file has none",
                r->path, column + 1, cm_show(name).text);
    }
    return true;
}

bool cm_columns_resolve(const cm_header *header, size_t own_count, const cm_options *options,
                        const char *path, bool time_optional, cm_columns *columns, cm_error *err)
{
    *columns = (cm_columns){.exported = cm_header_exported(header, own_count)};
    resolver r = {header, own_count, options, path, columns, NULL};
    if (!take_all_named(&r, err))
        return false;
    if (columns->exported != CM_NOT_EXPORTED)
        take_exported(&r);
    else
        guess_all(&r, err);
    require(&r, CM_ROLE_CASE, err);
    require(&r, CM_ROLE_ACTIVITY, err);
    if (!options->no_time && !time_optional)
        require(&r, CM_ROLE_TIME, err);
    return cm_ok(err) && check_header_is_no_event(&r, err);
}

bool cm_columns_wanted(const cm_options *options, const cm_words *further, cm_words *wanted, cm_error *err)
{
    char *singles[] = {options->resource_column, options->order_column, options->lifecycle_column};
    const cm_words lists[] = {options->case_columns,
                              options->activity_columns,
                              options->time_columns,
                              options->end_time_columns,
                              {singles, CM_COUNT_OF(singles)},
                              options->keep,
                              further ? *further : (cm_words){0}};
    for (const cm_words *list = lists; list < lists + CM_COUNT_OF(lists); list++)
        for (size_t i = 0; i < list->count; i++)
            if (list->items[i] && !cm_words_add(wanted, list->items[i], err))
                return false;
    for (size_t join = 0; join < options->join_count; join++)
        for (size_t i = 0; i < options->joins[join].on.count; i++) {
            const char *on = options->joins[join].on.items[i];
            cm_words_add_text(wanted, (cm_text){on, strcspn(on, "=")}, err);
        }
    return cm_ok(err);
}
