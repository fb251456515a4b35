#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json.h"
#include "base/memory.h"
#include "base/notify.h"
#include "commands/explore/draft.h"
#include "commands/explore/routes.h"
#include "files/tree.h"

#define CSV "text/csv; charset=utf-8"

/* Collective: runs the command, and answers with one of its files. `inner` is the rest of that one's path. */
static bool send_one(cm_inquiry *inquiry, cm_command command, const char *output, const char *inner,
                     cm_error *err)
{
    cm_draft draft = {0};
    const bool sends = cm_draft_fill(&draft, inquiry, command, output, err) && cm_inquiry_answers(inquiry);
    char *path = sends ? cm_format(err, "%s%s", inquiry->options->output, inner) : NULL;
    if (path && access(path, F_OK) != 0)
        cm_error_set(err, CM_USAGE, "these arguments give no %s", *inner ? inner + 1 : output);
    else if (path)
        cm_inquiry_send_file(inquiry, path, err);
    free(path);
    cm_draft_free(&draft);
    return cm_ok(err);
}

bool cm_route_html(cm_inquiry *inquiry, cm_error *err)
{
    inquiry->media_type = "text/html; charset=utf-8";
    return cm_inquiry_turn_to(inquiry, CM_MINE, err) &&
           (!inquiry->start->model || cm_inquiry_add_conformance(inquiry, err)) &&
           send_one(inquiry, CM_MINE, "results", "/report.html", err);
}

bool cm_route_table(cm_inquiry *inquiry, cm_error *err)
{
    const char *name = "";
    char inner[64];
    cm_inquiry_text(inquiry, "table", &name, err);
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz-")])
        cm_error_set(err, CM_USAGE, "there is no table %s", cm_show(cm_text_of(name)).text);
    snprintf(inner, sizeof inner, "/tables/%s.csv", name);
    const bool is_checks = strcmp(name, "alignments") == 0 || strcmp(name, "deviations") == 0;
    inquiry->media_type = CSV;
    return cm_inquiry_turn_to(inquiry, CM_MINE, err) &&
           send_one(inquiry, is_checks ? CM_CHECK : CM_MINE, "results", inner, err);
}

bool cm_route_events(cm_inquiry *inquiry, cm_error *err)
{
    inquiry->media_type = CSV;
    return send_one(inquiry, CM_CONVERT, "events.csv", "", err);
}

/* A new object from the path of each file below `folder` to its size. */
static json_t *list_files(const char *folder)
{
    json_t *files = json_object();
    FTS *walk = cm_walk_tree(folder);
    struct stat file;
    for (const FTSENT *entry; walk && (entry = fts_read(walk));)
        if (entry->fts_level > 0 && stat(entry->fts_path, &file) == 0 && S_ISREG(file.st_mode))
            json_object_set_new(files, entry->fts_path + strlen(folder) + 1, json_integer(file.st_size));
    if (walk)
        fts_close(walk);
    return files;
}

static void send_all(cm_inquiry *inquiry, const char *folder, cm_error *err)
{
    json_t *files = list_files(folder);
    cm_page_open(&inquiry->json, '{');
    cm_page_key(&inquiry->json, "files");
    cm_page_value(&inquiry->json, json_incref(files));
    cm_page_key(&inquiry->json, "types");
    cm_page_value(&inquiry->json, json_incref(inquiry->loan.types));
    cm_inquiry_close_object(inquiry);
    cm_buffer_append(&inquiry->pending, "\n", 1, err);
    const char *name;
    const json_t *size;
    json_object_foreach (files, name, size) {
        char *path = cm_ok(err) ? cm_format(err, "%s/%s", folder, name) : NULL;
        if (path)
            cm_inquiry_send_file(inquiry, path, err);
        free(path);
    }
    json_decref(files);
}

static cm_command read_command(const cm_inquiry *inquiry, cm_error *err)
{
    const char *name = "mine";
    cm_inquiry_text(inquiry, "command", &name, err);
    if (strcmp(name, "check") == 0)
        return CM_CHECK;
    if (strcmp(name, "convert") == 0)
        return CM_CONVERT;
    if (strcmp(name, "mine") != 0)
        cm_error_set(err, CM_USAGE, "the command is mine, check or convert");
    return CM_MINE;
}

bool cm_route_files(cm_inquiry *inquiry, cm_error *err)
{
    const cm_command command = read_command(inquiry, err);
    const bool is_folder = command != CM_CONVERT;
    cm_draft draft = {0};
    inquiry->media_type = "application/octet-stream";
    inquiry->loan.types = json_object();
    if (!cm_draft_fill(&draft, inquiry, command, is_folder ? "files" : "files/events.parquet", err) &&
        is_folder && cm_inquiry_selects_nothing(inquiry, err)) {
        cm_notify(&inquiry->job.observer, "warning: %s", err->message);
        cm_error_clear(err);
    }
    char *folder =
        cm_ok(err) && cm_inquiry_answers(inquiry) ? cm_format(err, "%s/files", draft.folder) : NULL;
    if (folder)
        send_all(inquiry, folder, err);
    free(folder);
    cm_draft_free(&draft);
    return cm_ok(err);
}
