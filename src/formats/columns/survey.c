#include "formats/columns/survey.h"

#include <stdlib.h>

#include "base/dictionary.h"
#include "base/json.h"
#include "base/memory.h"
#include "base/notify.h"
#include "base/varint.h"
#include "exchange/collect.h"
#include "formats/columns/catalog.h"
#include "formats/columns/further.h"
#include "formats/columns/hints.h"
#include "formats/table.h"

#define MOST_NOTICES 8

/* Those that `convert` would keep, if a cell could hold them. */
static void note_lists(json_t *reading, const cm_source *source)
{
    json_t *names = json_array();
    for (size_t column = 0; column < source->header.count; column++)
        if (cm_source_holds_lists(source, column))
            json_array_append_new(names, cm_json_text(cm_header_name(&source->header, column)));
    json_object_set_new(reading, "lists", names);
}

static json_t *describe(const cm_layout *layout, const cm_options *options)
{
    json_t *reading = json_pack("{ss}", "format", layout->source->dialect);
    for (cm_role role = 0; role < CM_ROLE_COUNT; role++) {
        json_t *names = json_array();
        for (size_t part = 0; part < cm_layout_role(layout, role)->count; part++)
            json_array_append_new(names, cm_json_text(cm_layout_name(layout, role, part)));
        if (json_array_size(names))
            json_object_set(reading, cm_role_option(role), names);
        json_decref(names);
    }
    if (layout->traced)
        json_object_set_new(reading, "case-per-trace", json_true());
    if (options->command == CM_CONVERT && !options->keep.count)
        note_lists(reading, layout->source);
    return reading;
}

/* A bit for each such role. */
static uint64_t presumed_roles(const cm_layout *layout)
{
    uint64_t roles = 0;
    for (cm_role role = 0; role < CM_ROLE_COUNT; role++)
        roles |= (uint64_t)cm_layout_is_presumed(layout, role) << role;
    return roles;
}

/* Lists a reading with the first file that has it. */
static void list_reading(const cm_layout *layout, const cm_options *options, cm_dictionary *seen,
                         cm_buffer *list, cm_error *err)
{
    json_t *reading = describe(layout, options);
    char *text = json_dumps(reading, JSON_COMPACT);
    size_t known = seen->count;
    if (!text)
        cm_fail_memory(err);
    else if (cm_dictionary_add(seen, cm_text_of(text), err) == known &&
             cm_varint_append(list, layout->source->input.index, err) &&
             cm_varint_append(list, presumed_roles(layout), err))
        cm_counted_append(list, cm_text_of(text), err);
    free(text);
    json_decref(reading);
}

static void list_own_share(const cm_team *team, const cm_files *files, const cm_options *options,
                           const cm_words *wanted, cm_buffer *list, cm_survey *survey, cm_error *err)
{
    cm_dictionary seen = {0};
    uint64_t begin, end;
    cm_team_share(team, files->paths.count, &begin, &end);
    for (uint64_t file = begin; file < end && cm_ok(err); file++) {
        cm_input input = cm_files_input(files, file);
        cm_source *source = cm_source_open(&input, options, wanted, err);
        cm_layout layout;
        if (source && source->header.count && cm_layout_find(source, options, &layout, err) &&
            (!cm_options_need_further_columns(options) ||
             cm_further_note(&survey->further, &layout, options, err))) {
            list_reading(&layout, options, &seen, list, err);
            survey->converted |= layout.columns.exported != CM_NOT_EXPORTED;
            if (options->command == CM_EXPLORE && survey->catalog_notes.length == 0)
                cm_catalog_note(&survey->catalog_notes, &layout, err);
        }
        cm_source_close(source);
    }
    cm_dictionary_free(&seen);
}

static void tell_reading(const cm_observer *observer, const char *path, const json_t *reading,
                         uint64_t presumed, cm_error *err)
{
    cm_buffer roles = {0};
    for (cm_role role = 0; role < CM_ROLE_COUNT; role++) {
        const json_t *names = json_object_get(reading, cm_role_option(role));
        for (size_t part = 0; part < json_array_size(names) && !(presumed >> role & 1); part++) {
            const json_t *name = json_array_get(names, part);
            if (part == 0)
                cm_buffer_print(&roles, err, "%s%s", roles.length ? ", " : "; ", cm_role_option(role));
            cm_buffer_print(&roles, err, part ? " and %s" : " %s", cm_show(cm_json_as_text(name)).text);
        }
    }
    if (cm_ok(err))
        cm_notify(observer, "%s: %s%s", path, cm_json_string_at(reading, "format"),
                  roles.length ? roles.bytes : "");
    cm_buffer_free(&roles);
}

static void tell_lists(const cm_observer *observer, const char *path, const json_t *names, cm_error *err)
{
    cm_buffer list = {0};
    for (size_t i = 0; i < json_array_size(names); i++)
        cm_buffer_print(&list, err, i ? ", %s" : "%s",
                        cm_show(cm_json_as_text(json_array_get(names, i))).text);
    if (list.length && cm_ok(err))
        cm_notify(observer, "%s: columns of lists or maps are left out: %s", path, list.bytes);
    cm_buffer_free(&list);
}

static bool add_reading(cm_survey *survey, json_t *reading, const char *path, const char *first_path,
                        cm_error *err)
{
    if (json_array_append_new(survey->readings, reading) != 0)
        return cm_fail_memory(err);
    bool timed = json_object_get(reading, cm_role_option(CM_ROLE_TIME));
    if (json_array_size(survey->readings) > 1 && timed != survey->has[CM_ROLE_TIME])
        return cm_fail(err, "%s has times, but %s has none; give --no-time to order all events by position",
                       timed ? path : first_path, timed ? first_path : path);
    for (cm_role role = 0; role < CM_ROLE_COUNT; role++)
        survey->has[role] |= json_object_get(reading, cm_role_option(role)) != NULL;
    survey->traced |= json_object_get(reading, "case-per-trace") != NULL;
    return true;
}

/* Other formats have keys that say what they hold. */
static void look_into_file(const cm_files *files, size_t file, const cm_options *options,
                           const cm_observer *observer, cm_error *err)
{
    cm_input input = cm_files_input(files, file);
    cm_source *source = cm_format_of(&input)->table ? cm_source_open(&input, options, NULL, err) : NULL;
    cm_layout layout;
    if (source && source->header.count && cm_layout_find(source, options, &layout, err))
        cm_warn_of_first_rows(source, &layout, observer, err);
    cm_source_close(source);
}

static void add_readings(cm_survey *survey, const cm_files *files, const cm_buffer *list,
                         const cm_options *options, const cm_observer *observer, bool speaks, cm_error *err)
{
    cm_dictionary seen = {0};
    const char *first_path = NULL;
    for (const char *at = list->bytes; cm_ok(err) && (size_t)(at - list->bytes) < list->length;) {
        const size_t file = cm_varint_take(&at);
        const uint64_t presumed = cm_varint_take(&at);
        const char *path = files->paths.items[file];
        cm_text text = cm_counted_take(&at);
        size_t known = seen.count;
        if (cm_dictionary_add(&seen, text, err) != known)
            continue;
        first_path = first_path ? first_path : path;
        json_t *reading = json_loadb(text.bytes, text.length, JSON_ALLOW_NUL, NULL);
        if (add_reading(survey, reading, path, first_path, err) && speaks && known < MOST_NOTICES) {
            tell_reading(observer, path, reading, presumed, err);
            tell_lists(observer, path, json_object_get(reading, "lists"), err);
            look_into_file(files, file, options, observer, err);
        }
    }
    if (seen.count > MOST_NOTICES)
        cm_notify(observer, "the files are read in %zu ways, which the settings in the results list",
                  seen.count);
    cm_dictionary_free(&seen);
}

static cm_text without_endings(const char *path)
{
    static const char *const endings[] = {".gz", ".zst",     ".csv",   ".xes",
                                          ".h5", ".parquet", ".jsonl", ".xlsx"};
    cm_text stem = cm_text_of(path);
    for (size_t i = 0; i < CM_COUNT_OF(endings); i++) {
        size_t length = strlen(endings[i]);
        if (stem.length > length && memcmp(path + stem.length - length, endings[i], length) == 0)
            stem.length -= length;
    }
    return stem;
}

/* A folder or a pattern easily takes in a packed or converted copy beside its original. */
static void warn_of_copies(const cm_words *paths, const cm_observer *observer, cm_error *err)
{
    cm_dictionary stems = {0};
    for (size_t file = 0, first; file < paths->count && stems.count == file && cm_ok(err); file++)
        if ((first = cm_dictionary_add(&stems, without_endings(paths->items[file]), err)) < file)
            cm_notify(observer, "warning: both %s and %s are read; if they are the same log, it counts twice",
                      paths->items[first], paths->items[file]);
    cm_dictionary_free(&stems);
}

bool cm_survey_files(const cm_team *team, const cm_files *files, const cm_options *options,
                     const cm_words *wanted, const cm_observer *observer, cm_survey *survey, cm_error *err)
{
    *survey = (cm_survey){.readings = json_array()};
    cm_buffer list = {0};
    cm_files_tell(files, observer);
    list_own_share(team, files, options, wanted, &list, survey, err);
    if (cm_options_need_further_columns(options))
        cm_further_share(&survey->further, team, err);
    if (options->command == CM_EXPLORE)
        cm_collect_everywhere(team, &survey->catalog_notes, err);
    if (cm_collect_everywhere(team, &list, err))
        add_readings(survey, files, &list, options, observer, team->rank == 0, err);
    if (list.length == 0)
        cm_error_set(err, CM_FAILED, "%s%s is empty", files->paths.count > 1 ? "every file from " : "",
                     files->paths.count ? files->paths.items[0] : "the input");
    if (cm_ok(err) && observer->notice)
        warn_of_copies(&files->paths, observer, err);
    cm_buffer_free(&list);
    int64_t converted = survey->converted;
    const bool surveyed = cm_team_agree_on_most(team, &converted, 1, err);
    survey->converted = converted;
    return surveyed;
}

void cm_survey_free(cm_survey *survey)
{
    json_decref(survey->readings);
    cm_dictionary_free(&survey->further);
    cm_buffer_free(&survey->catalog_notes);
    *survey = (cm_survey){0};
}
