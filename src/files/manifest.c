#include "files/manifest.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/dictionary.h"
#include "files/tree.h"

#define MANIFEST ".casemill"
#define HEADING "# casemill wrote these files, and --force may replace them.\n"

static FILE *open_manifest(const char *folder, const char *mode)
{
    char *path = NULL;
    if (asprintf(&path, "%s/" MANIFEST, folder) < 0)
        return NULL;
    FILE *file = fopen(path, mode);
    free(path);
    return file;
}

bool cm_manifest_exists(const char *folder)
{
    char line[sizeof HEADING];
    FILE *file = open_manifest(folder, "re");
    bool ours = file && fgets(line, sizeof line, file) && strcmp(line, HEADING) == 0;
    if (file)
        fclose(file);
    return ours;
}

/* The path of the next file below `folder`, from there. A folder that cannot be read counts as a file. */
static const char *next_file(FTS *walk, const char *folder)
{
    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_level > 0 && entry->fts_info != FTS_D && entry->fts_info != FTS_DP)
            return entry->fts_path + strlen(folder) + 1;
    return NULL;
}

bool cm_manifest_write(const char *folder, const char *name, cm_error *err)
{
    FILE *file = open_manifest(folder, "we");
    FTS *walk = file ? cm_walk_tree(folder) : NULL;
    bool written = walk && fputs(HEADING, file) >= 0;
    for (const char *path; written && (path = next_file(walk, folder));)
        written = fprintf(file, "%s\n", path) >= 0;
    if (walk)
        fts_close(walk);
    if (file && fclose(file) != 0)
        written = false;
    return written || cm_fail_system(err, "cannot write %s", name);
}

static bool read_manifest(const char *folder, cm_dictionary *files, cm_error *err)
{
    FILE *file = open_manifest(folder, "re");
    char *line = NULL;
    size_t capacity = 0;
    while (file && getline(&line, &capacity, file) > 0)
        cm_dictionary_add(files, (cm_text){line, strcspn(line, "\n")}, err);
    free(line);
    if (file)
        fclose(file);
    return cm_ok(err);
}

static void carry_file(const char *old, const char *fresh, const char *path, const char *name, cm_error *err)
{
    char *from = cm_format(err, "%s/%s", old, path), *to = cm_format(err, "%s/%s", fresh, path);
    if (from && to && (!cm_make_parents(to) || link(from, to) != 0))
        cm_error_set(err, CM_FAILED,
                     "%s holds %s, which casemill did not write and cannot keep (%s); move it away", name,
                     path, errno == EEXIST ? "a result has that name" : strerror(errno));
    free(from);
    free(to);
}

bool cm_manifest_carry_over(const char *old, const char *fresh, const char *name, cm_error *err)
{
    cm_dictionary ours = {0};
    FTS *walk = read_manifest(old, &ours, err) ? cm_walk_tree(old) : NULL;
    if (!walk)
        cm_error_set_system(err, "cannot read %s", name);
    for (const char *path; cm_ok(err) && (path = next_file(walk, old));)
        if (cm_dictionary_find(&ours, cm_text_of(path)) == CM_NO_ID)
            carry_file(old, fresh, path, name, err);
    if (walk)
        fts_close(walk);
    cm_dictionary_free(&ours);
    return cm_ok(err);
}
