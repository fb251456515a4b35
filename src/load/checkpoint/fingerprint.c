#include "load/checkpoint/fingerprint.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/number.h"
#include "casemill/casemill.h"
#include "files/listing.h"
#include "options/settings.h"
#include "options/table.h"
#include "options/words.h"

static bool list_files(const cm_options *options, cm_words *paths, cm_error *err)
{
    cm_list_paths(&options->inputs, options, paths, err);
    for (size_t i = 0; i < options->join_count; i++)
        cm_list_paths(&(cm_words){&options->joins[i].file, 1}, options, paths, err);
    const char *others[] = {options->rename, options->model};
    for (size_t i = 0; i < CM_COUNT_OF(others); i++)
        if (others[i])
            cm_words_add(paths, others[i], err);
    return cm_ok(err);
}

/* A file that is not there is left to the step that reads it, which can say more. */
static json_t *describe_files(const cm_options *options, cm_error *err)
{
    cm_words paths = {0};
    json_t *files = list_files(options, &paths, err) ? json_array() : NULL;
    for (size_t i = 0; files && i < paths.count; i++) {
        struct stat status;
        if (stat(paths.items[i], &status) == 0)
            cm_json_append(&files,
                           json_pack("{so sI s[II]}", "path", cm_json_string(paths.items[i]), "size",
                                     (json_int_t)status.st_size, "modified",
                                     (json_int_t)status.st_mtim.tv_sec, (json_int_t)status.st_mtim.tv_nsec));
    }
    cm_words_free(&paths);
    return files;
}

/* Defaults are left out, so that a casemill with more options still knows the job. */
json_t *cm_fingerprint(const cm_options *options, cm_error *err)
{
    json_t *fingerprint =
        json_pack("{ss so so}", "command", cm_commands[options->command].name, "settings",
                  cm_options_given(options, CM_AFFECTS_RESULT, err), "files", describe_files(options, err));
    if (!fingerprint)
        cm_fail_memory(err);
    return fingerprint;
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = cm_json_string_at(object, key);
    return text ? text : "";
}

static bool differ_at(const json_t *before, const json_t *now, const char *key)
{
    return !json_equal(json_object_get(before, key), json_object_get(now, key));
}

static char *show_setting(const json_t *value)
{
    return !value                ? strdup("not given")
           : json_is_true(value) ? strdup("given")
                                 : json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

static void tell_setting(const json_t *before, const json_t *now, const char *key, cm_error *change)
{
    char name[64];
    size_t length = strlen(key);
    bool seconds = length > 2 && strcmp(key + length - 2, "_s") == 0;
    snprintf(name, sizeof name, "%.*s", (int)(seconds ? length - 2 : length), key);
    for (char *mark = name; (mark = strchr(mark, '_'));)
        *mark = '-';
    char *was = show_setting(json_object_get(before, key)), *is = show_setting(json_object_get(now, key));
    cm_error_set(change, CM_FAILED, "--%s%s was %s and is now %s", name, seconds ? ", in seconds," : "",
                 was ? was : "?", is ? is : "?");
    free(was);
    free(is);
}

static void compare_settings(json_t *before, json_t *now, cm_error *change)
{
    json_t *both[] = {before, now}, *value;
    const char *key;
    for (size_t i = 0; i < CM_COUNT_OF(both); i++)
        json_object_foreach (both[i], key, value)
            if (differ_at(before, now, key))
                tell_setting(before, now, key, change);
}

static cm_figure show_size(const json_t *file)
{
    return cm_show_count(cm_json_count_at(file, "size"));
}

static void compare_file(const json_t *before, const json_t *now, cm_error *change)
{
    const char *was = text_at(before, "path"), *is = text_at(now, "path");
    if (!before)
        cm_error_set(change, CM_FAILED, "the input %s is new", is);
    else if (!now)
        cm_error_set(change, CM_FAILED, "the input %s is missing", was);
    else if (differ_at(before, now, "path"))
        cm_error_set(change, CM_FAILED, "the input %s stands where %s did", is, was);
    else if (differ_at(before, now, "size"))
        cm_error_set(change, CM_FAILED, "the input %s has changed from %s to %s bytes", is,
                     show_size(before).text, show_size(now).text);
    else if (differ_at(before, now, "modified"))
        cm_error_set(change, CM_FAILED, "the input %s has changed, by its time of modification", is);
}

bool cm_fingerprint_changed(json_t *before, json_t *now, cm_error *change)
{
    cm_error_clear(change);
    if (differ_at(before, now, "command"))
        cm_error_set(change, CM_FAILED, "the command was %s and is now %s", text_at(before, "command"),
                     text_at(now, "command"));
    compare_settings(json_object_get(before, "settings"), json_object_get(now, "settings"), change);
    const json_t *old_files = json_object_get(before, "files"), *files = json_object_get(now, "files");
    for (size_t i = 0; i < CM_MAX(json_array_size(old_files), json_array_size(files)) && cm_ok(change); i++)
        compare_file(json_array_get(old_files, i), json_array_get(files, i), change);
    return !cm_ok(change);
}
