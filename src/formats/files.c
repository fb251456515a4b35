#include "formats/files.h"

#include <stdlib.h>

#include "base/notify.h"
#include "exchange/collect.h"
#include "files/listing.h"
#include "files/stream.h"
#include "formats/pipe/pipe.h"
#include "formats/table.h"
#include "formats/zip/members.h"
#include "options/words.h"

/* What a reader may hold beside the budget: more than zstd takes without --long or --ultra. */
#define UNBUDGETED (10 * CM_MIB)

typedef struct {
    const cm_team *team;
    const char *scratch;
    uint64_t memory_limit;
    const cm_options *options;
    cm_partition_filter filter;
    cm_files *files;
    cm_entries entries; /* the same on all ranks */
} finder;

/* Collective: the entries become those of all ranks' lists, in rank order. Releases this rank's list. */
static bool join_lists(finder *f, cm_entries *mine, cm_error *err)
{
    cm_buffer packed = {0};
    cm_entries_pack(mine, &packed, err);
    cm_entries_free(mine);
    cm_entries_free(&f->entries);
    if (cm_collect_everywhere(f->team, &packed, err))
        cm_entries_unpack(cm_buffer_text(&packed), &f->entries, err);
    for (size_t i = 0; i < f->entries.count && cm_ok(err); i++)
        cm_copies_resolve(&f->files->copies, &f->entries.items[i], err);
    cm_buffer_free(&packed);
    return cm_team_agree(f->team, err);
}

static bool add_listed(void *context, const cm_listed_file *file, cm_error *err)
{
    cm_entries *listed = context;
    cm_input_entry entry = {.path = cm_format(err, "%s", file->path),
                            .details.partition =
                                *file->partition ? cm_format(err, "%s", file->partition) : NULL,
                            .state = {.is_pipe = file->is_pipe, .archive = listed->count}};
    return cm_entries_add(listed, &entry, err);
}

static bool list(finder *f, const cm_words *arguments, cm_error *err)
{
    cm_entries listed = {0};
    if (f->team->rank == 0)
        cm_list_files(arguments, f->options, (cm_file_sink){add_listed, &listed}, &f->files->notices, err);
    return join_lists(f, &listed, err);
}

static bool copy_pipes(finder *f, cm_error *err)
{
    for (size_t i = 0; i < f->entries.count && cm_ok(err); i++)
        if (f->entries.items[i].state.is_pipe)
            cm_pipe_copy(&f->files->copies, f->team, f->scratch, &f->entries.items[i], &f->files->notices,
                         err);
    return cm_ok(err);
}

static bool examine(const finder *f, cm_input_entry *entry, cm_error *err)
{
    entry->state.examined = true;
    entry->facts.memory_limit = f->memory_limit;
    if (entry->facts.origin.depth)
        return cm_member_examine(entry, f->options, err);
    cm_input input = cm_entry_input(entry);
    cm_error refusal = {0};
    if (cm_input_examine(&input, f->options, &refusal))
        entry->facts = input.facts;
    else if (entry->details.partition && f->filter.rules_out) /* it is no matter if the file is ruled out */
        entry->refusal = cm_format(err, "%s", refusal.message);
    else
        *err = refusal;
    return cm_ok(err);
}

/* Appends the entry or, for an archive, its members. */
static void pass_on(cm_input_entry *entry, const cm_options *options, cm_entries *list, cm_error *err)
{
    cm_input input = cm_entry_input(entry);
    if (!cm_format_of(&input)->unfold || cm_input_needs_copy(&entry->facts)) {
        cm_entries_add(list, entry, err);
        return;
    }
    size_t first = list->count;
    cm_format_of(&input)->unfold(&input, options, list, err);
    for (size_t i = first; i < list->count; i++)
        list->items[i].state.archive = entry->state.archive;
}

static bool examine_all(finder *f, cm_error *err)
{
    cm_entries mine = {0};
    uint64_t begin, end;
    cm_team_share(f->team, f->entries.count, &begin, &end);
    for (cm_input_entry *entry = f->entries.items + begin; entry < f->entries.items + end && cm_ok(err);
         entry++)
        if (entry->state.examined || examine(f, entry, err))
            pass_on(entry, f->options, &mine, err);
    return join_lists(f, &mine, err);
}

typedef struct {
    cm_stream *stream;
    uint64_t offset;
} member_reader;

static bool read_member(void *context, char *bytes, size_t size, size_t *got, cm_error *err)
{
    member_reader *reader = context;
    bool fine = cm_stream_read(reader->stream, reader->offset, bytes, size, got, err);
    reader->offset += *got;
    return fine;
}

static bool copy_member(finder *f, cm_input_entry *member, cm_error *err)
{
    cm_input input = cm_entry_input(member);
    member_reader reader = {.stream = f->team->rank == 0 ? cm_input_stream(&input, NULL, err) : NULL};
    cm_copies_add(&f->files->copies, f->team, f->scratch, (cm_byte_source){read_member, &reader},
                  cm_format_of(&input)->opened_by_name, member, err);
    cm_stream_close(reader.stream);
    return cm_ok(err);
}

/* Each turn opens one more level of archives. */
static bool examine_to_the_bottom(finder *f, cm_error *err)
{
    for (bool more = f->entries.count > 0; more && examine_all(f, err);) {
        more = false;
        for (cm_input_entry *entry = f->entries.items; entry < f->entries.items + f->entries.count; entry++) {
            if (cm_input_needs_copy(&entry->facts) && !copy_member(f, entry, err))
                return false;
            more |= !entry->state.examined;
        }
    }
    return cm_ok(err);
}

static bool prune(finder *f, cm_error *err)
{
    if (!cm_team_agree(f->team, err) || !cm_pruning_applies(&f->entries, f->options, f->filter))
        return cm_ok(err);
    cm_entries mine = {0};
    uint64_t begin, end;
    cm_team_share(f->team, f->entries.count, &begin, &end);
    for (cm_input_entry *entry = f->entries.items + begin; entry < f->entries.items + end && cm_ok(err);
         entry++)
        if (cm_pruning_judge(entry, f->options, f->filter, err))
            cm_entries_add(&mine, entry, err);
    return join_lists(f, &mine, err) && cm_prune(&f->entries, &f->files->notices, err);
}

static bool name_with_sheet(cm_input_entry *entry, cm_error *err)
{
    if (!entry->details.file && !(entry->details.file = cm_format(err, "%s", entry->path)))
        return false;
    char *path = cm_format(err, "%s, sheet %s", entry->path, cm_show(cm_text_of(entry->details.sheet)).text);
    free(entry->path);
    entry->path = path;
    return path != NULL;
}

static bool take_entries(cm_files *files, cm_entries *entries, cm_error *err)
{
    files->facts = cm_allocate(entries->count, sizeof *files->facts, err);
    files->details = cm_allocate(entries->count, sizeof *files->details, err);
    for (size_t i = 0; i < entries->count && cm_ok(err); i++) {
        cm_input_entry *entry = &entries->items[i];
        if (entry->refusal)
            return cm_fail(err, "%s", entry->refusal);
        if ((entry->details.sheet && !name_with_sheet(entry, err)) ||
            !cm_words_add(&files->paths, entry->path, err))
            break;
        files->facts[i] = entry->facts;
        files->details[i] = entry->details;
        entry->details = (cm_input_details){0};
        files->size += entry->facts.size;
        uint64_t held = CM_CLAMP(entry->facts.memory_held, UNBUDGETED, entry->facts.memory_limit);
        files->memory_held = CM_MAX(files->memory_held, held - UNBUDGETED);
    }
    return cm_ok(err);
}

bool cm_files_find(cm_workspace space, const cm_words *arguments, const cm_options *options,
                   cm_partition_filter filter, cm_files *files, cm_error *err)
{
    *files = (cm_files){0};
    finder f = {.team = space.team,
                .scratch = space.scratch->folder,
                .memory_limit = UNBUDGETED + space.memory,
                .options = options,
                .filter = filter,
                .files = files};
    if (list(&f, arguments, err) && copy_pipes(&f, err) && examine_to_the_bottom(&f, err)) {
        cm_members_choose(&f.entries, options, &files->notices, err);
        if (prune(&f, err))
            take_entries(files, &f.entries, err);
    }
    cm_entries_free(&f.entries);
    return cm_team_agree(f.team, err);
}

void cm_files_free(cm_files *files)
{
    for (size_t i = 0; files->details && i < files->paths.count; i++)
        cm_input_details_free(&files->details[i]);
    cm_words_free(&files->paths);
    cm_words_free(&files->notices);
    cm_copies_free(&files->copies);
    free(files->facts);
    free(files->details);
    *files = (cm_files){0};
}

void cm_files_tell(const cm_files *files, const cm_observer *observer)
{
    for (size_t i = 0; i < files->notices.count; i++)
        cm_notify(observer, "%s", files->notices.items[i]);
}

bool cm_files_check_unchanged(const cm_team *team, const cm_files *files, cm_error *err)
{
    uint64_t begin, end;
    cm_team_share(team, files->paths.count, &begin, &end);
    for (uint64_t i = begin; i < end && cm_ok(err); i++) {
        cm_input input = cm_files_input(files, i);
        if (cm_input_has_changed(&input))
            cm_error_set(err, CM_FAILED,
                         "%s changed while it was being read; run again when nothing changes it",
                         cm_input_file(&input));
    }
    return cm_team_agree(team, err);
}

bool cm_files_arrive_in_order(const cm_files *files)
{
    for (size_t i = 0; i < files->paths.count; i++)
        if (!files->facts[i].sliced)
            return files->paths.count == 1;
    return true;
}
