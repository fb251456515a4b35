#include "formats/zip/zip.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "files/names.h"
#include "formats/columns/find.h"
#include "formats/table.h"
#include "formats/zip/archive.h"

#define MOST_DEPTH 3

bool cm_zip_recognises(cm_text start)
{
    return cm_text_starts_with(start, "PK\3\4") || cm_text_starts_with(start, "PK\5\6");
}

static bool has(cm_archive *archive, const char *name)
{
    return cm_archive_find(archive, name) != CM_NO_MEMBER;
}

static const char *other_document(cm_archive *archive)
{
    if (has(archive, "mimetype") && has(archive, "content.xml"))
        return "an OpenDocument file (.ods)";

    if (has(archive, "xl/workbook.bin"))
        return "a binary Excel workbook (.xlsb)";
    if (has(archive, "Index/Document.iwa"))
        return "a document of Numbers or Pages";
    if (has(archive, "word/document.xml") || has(archive, "ppt/presentation.xml"))
        return "a document of Word or PowerPoint";
    return NULL;
}

bool cm_zip_examine(cm_input *input, const cm_options *options, cm_error *err)
{
    cm_archive *archive = cm_archive_open(input, err);
    if (!archive)
        return false;
    const char *document = other_document(archive);
    if (!document && has(archive, "_rels/.rels"))
        input->facts.format = CM_FORMAT_WORKBOOK;

    cm_archive_close(archive);
    input->facts.foreign = document != NULL;
    if (document)
        return cm_fail(
            err, "%s is %s, which is not read; save the sheet with the events as .xlsx or as \"CSV UTF-8\"",
            input->path, document);
    return input->facts.format == CM_FORMAT_ZIP || cm_format_of(input)->examine(input, options, err);
}

typedef struct {
    char *name; /* with slashes between its folders, and fit to be shown */
    size_t index;
} member;

typedef struct {
    const cm_input *input;
    const cm_options *options;
    cm_archive *archive;
    member *chosen;
    size_t count;
    cm_header names; /* of all members that are not hidden */
} unfolder;

/* PowerShell separates folders by backslashes. */
static char *tidy_name(const char *raw, cm_error *err)
{
    char *name = cm_format(err, "%s", raw);
    for (char *at = name; at && *at; at++)
        if (*at == '\\')
            *at = '/';
        else if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    return name;
}

static cm_text first_part(const char *name)
{
    return (cm_text){name, strcspn(name, "/")};
}

static const char *after_first_part(const char *name)
{
    const char *slash = strchr(name, '/');
    return slash ? slash + 1 : NULL;
}

static bool check_is_no_table(const unfolder *u, const char *name, cm_error *err)
{
    for (const char *inner; (inner = after_first_part(name)); name = inner) {
        const char *table = cm_table_shown_by(first_part(name), first_part(inner));
        if (table)
            return cm_fail(err, CM_LAKE_TABLE, u->input->path, table);
    }
    return true;
}

/* The entry of a folder itself ends in a slash. */
static bool is_visible_file(const char *name)
{
    cm_text part = {0};
    for (; name; name = after_first_part(name)) {
        part = first_part(name);
        if (strspn(name, ".") < part.length && cm_name_is_passed_over(part))
            return false;
    }
    return part.length > 0;
}

/* A pattern may match from any folder on. It chooses among the members of the outermost archive. */
static bool is_chosen(const unfolder *u, const char *name)
{
    const cm_words *patterns = &u->options->members;
    for (; name; name = after_first_part(name))
        for (size_t i = 0; i < patterns->count; i++)
            if (strcmp(patterns->items[i], name) == 0 || fnmatch(patterns->items[i], name, 0) == 0)
                return true;
    return patterns->count == 0 || u->input->facts.origin.depth > 0;
}

/* Bytewise, one folder at a time. */
static int by_name(const void *a, const void *b)
{
    const char *one = ((const member *)a)->name, *other = ((const member *)b)->name;
    for (; one && other; one = after_first_part(one), other = after_first_part(other)) {
        int order = cm_text_compare(first_part(one), first_part(other));
        if (order)
            return order;
    }
    return (one != NULL) - (other != NULL);
}

static bool choose(unfolder *u, cm_error *err)
{
    size_t count = cm_archive_count(u->archive);
    u->chosen = cm_allocate(count, sizeof *u->chosen, err);
    for (size_t index = 0; index < count && cm_ok(err); index++) {
        char *name = tidy_name(cm_archive_name(u->archive, index), err);
        if (name && check_is_no_table(u, name, err) && is_visible_file(name) &&
            cm_header_add(&u->names, cm_text_of(name), err) && is_chosen(u, name))
            u->chosen[u->count++] = (member){name, index};
        else
            free(name);
    }
    if (!cm_ok(err))
        return false;
    if (u->names.count == 0)
        return cm_fail(err, "the archive %s is empty of files, so it has no events", u->input->path);
    if (u->count == 0)
        return cm_fail(err, "%s has no member that matches %s. It has: %s", u->input->path,
                       cm_show(cm_text_of(u->options->members.items[0])).text,
                       cm_header_listing(&u->names).text);
    qsort(u->chosen, u->count, sizeof *u->chosen, by_name);
    return true;
}

static char *partition_of(const cm_input *archive, const char *name, cm_error *err)
{
    cm_buffer folders = {0};
    if (archive->details->partition)
        cm_buffer_print(&folders, err, "%s", archive->details->partition);
    for (const char *inner; (inner = after_first_part(name)); name = inner)
        if (cm_name_is_partition(first_part(name)))
            cm_buffer_print(&folders, err, "%.*s", (int)(inner - name), name);
    return folders.bytes;
}

static bool add_member(const unfolder *u, const member *m, cm_entries *members, cm_error *err)
{
    if (m > u->chosen && by_name(m - 1, m) == 0)
        return cm_fail(err, "%s has two members named %s; pack it again, with one", u->input->path,
                       cm_show(cm_text_of(m->name)).text);
    cm_input_entry entry = {.path = cm_format(err, "%s/%s", u->input->path, m->name),
                            .details = {.file = cm_format(err, "%s", cm_input_file(u->input)),
                                        .partition = partition_of(u->input, m->name, err)}};
    cm_archive_locate(u->archive, m->index, &entry.facts, err);
    return cm_entries_add(members, &entry, err);
}

/* Each member inherits its share of the allowance, so that archives within cannot multiply it. */
static bool share_allowance(const cm_input *archive, cm_input_entry *members, size_t count, cm_error *err)
{
    cm_sum size = 0, packed_size = 1;
    for (const cm_input_entry *entry = members; entry < members + count; entry++) {
        size += entry->facts.size;
        packed_size += entry->facts.origin.packed_size;
    }
    for (cm_input_entry *entry = members; entry < members + count; entry++) {
        cm_origin *origin = &entry->facts.origin;
        origin->allowance =
            (uint64_t)((cm_sum)cm_archive_allowance(archive) * origin->packed_size / packed_size);
    }
    return cm_archive_check_size(archive, size, err);
}

bool cm_zip_unfold(const cm_input *input, const cm_options *options, cm_entries *members, cm_error *err)
{
    if (input->facts.origin.depth >= MOST_DEPTH)
        return cm_fail(err,
                       "%s is an archive within %d others, which is past the limit of nesting; unpack them",
                       input->path, MOST_DEPTH);
    unfolder u = {.input = input, .options = options, .archive = cm_archive_open(input, err)};
    size_t first = members->count;
    if (u.archive)
        choose(&u, err);
    for (size_t i = 0; i < u.count; i++)
        if (!cm_ok(err) || !add_member(&u, &u.chosen[i], members, err))
            break;
    if (cm_ok(err))
        share_allowance(input, members->items + first, u.count, err);
    for (size_t i = 0; i < u.count; i++)
        free(u.chosen[i].name);
    free(u.chosen);
    cm_header_free(&u.names);
    cm_archive_close(u.archive);
    return cm_ok(err);
}
