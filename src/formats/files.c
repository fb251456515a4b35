#include "formats/files.h"

#include <stdlib.h>

#include "exchange/collect.h"
#include "log/event.h"
#include "options/words.h"

static bool list_paths(const cm_team *team, const cm_words *arguments, cm_words *paths, cm_error *err)
{
    cm_buffer list = {0};
    if (team->rank == 0 && cm_inputs_list(arguments, paths, err)) {
        if (paths->count > CM_MAX_FILES)
            cm_error_set(err, CM_FAILED, "a log may have %zu files at most; join some of them", CM_MAX_FILES);
        for (size_t i = 0; i < paths->count && cm_ok(err); i++)
            cm_buffer_append(&list, paths->items[i], strlen(paths->items[i]) + 1, err);
    }
    if (cm_team_broadcast_buffer(team, &list, err) && team->rank)
        for (size_t at = 0; at < list.length && cm_ok(err); at += strlen(list.bytes + at) + 1)
            cm_words_add(paths, list.bytes + at, err);
    cm_buffer_free(&list);
    return cm_team_agree(team, err);
}

bool cm_files_find(const cm_team *team, const cm_words *arguments, const cm_options *options, cm_files *files,
                   cm_error *err)
{
    *files = (cm_files){0};
    if (!list_paths(team, arguments, &files->paths, err))
        return false;
    cm_buffer all = {0};
    uint64_t begin, end;
    cm_team_share(team, files->paths.count, &begin, &end);
    for (uint64_t i = begin; i < end && cm_ok(err); i++) {
        cm_input_facts facts = {0};
        if (cm_input_examine(files->paths.items[i], options, &facts, err))
            cm_buffer_append(&all, &facts, sizeof facts, err);
    }
    bool found = cm_collect_everywhere(team, &all, err);
    files->facts = (void *)all.bytes;
    for (size_t i = 0; found && i < files->paths.count; i++)
        files->size += files->facts[i].size;
    return found;
}

void cm_files_free(cm_files *files)
{
    cm_words_free(&files->paths);
    free(files->facts);
    *files = (cm_files){0};
}

bool cm_files_check_unchanged(const cm_team *team, const cm_files *files, cm_error *err)
{
    uint64_t begin, end;
    cm_team_share(team, files->paths.count, &begin, &end);
    for (uint64_t i = begin; i < end && cm_ok(err); i++)
        if (cm_input_has_changed(files->paths.items[i], &files->facts[i]))
            cm_error_set(err, CM_FAILED,
                         "%s changed while it was being read; run again when nothing changes it",
                         files->paths.items[i]);
    return cm_team_agree(team, err);
}

bool cm_files_arrive_in_order(const cm_files *files)
{
    for (size_t i = 0; i < files->paths.count; i++)
        if (!files->facts[i].sliced)
            return files->paths.count == 1;
    return true;
}
