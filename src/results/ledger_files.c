/* added.csv, removed.csv and common.csv */
#include "files/shared_file.h"
#include "formats/csv/writer.h"
#include "results/change_files.h"
#include "time/format.h"

static const char *const file_names[CM_FATES] = {"removed.csv", "added.csv", "common.csv"};

static void add_text(cm_buffer *row, cm_text text, char after, cm_guard guard, uint64_t *guarded,
                     cm_error *err)
{
    cm_csv_append_field(row, text, guard, guarded, err);
    cm_buffer_append(row, &after, 1, err);
}

static void add_time(cm_buffer *row, cm_time time, bool timed, cm_error *err)
{
    char cell[CM_ISO_TIME_SIZE];
    size_t length = timed ? cm_time_format(time, cell) : 0;
    cell[length] = ',';
    cm_buffer_append(row, cell, length + 1, err);
}

static void add_copies(cm_shared_file *file, const cm_ledger_line *line, cm_fate fate,
                       const cm_ledger_legend *legend, cm_buffer *row, cm_error *err)
{
    cm_guard guard = legend->options->raw_text ? CM_GUARD_NOTHING : CM_GUARD_FORMULAS;
    bool timed = legend->timed[fate == CM_REMOVED ? CM_OLD : CM_NEW];
    uint64_t guarded = 0;
    row->length = 0;
    add_text(row, line->case_id, ',', guard, &guarded, err);
    add_text(row, legend->activities->names[line->event.activity], ',', guard, &guarded, err);
    add_time(row, line->event.start, timed, err);
    add_time(row, line->event.end, timed, err);
    add_text(row, legend->resources->names[line->event.resource], '\n', guard, &guarded, err);
    for (uint64_t copy = 0; copy < line->copies[fate] && cm_shared_file_add(file, cm_buffer_text(row), err);
         copy++)
        file->guarded_cells += guarded;
}

bool cm_write_ledger(cm_output *output, cm_ledger *ledger, cm_ledger_legend legend, cm_workspace space,
                     uint64_t events[CM_FATES], cm_error *err)
{
    const cm_fate written = legend.options->common ? CM_FATES : CM_COMMON;
    cm_shared_file files[CM_FATES];
    for (cm_fate fate = 0; fate < written; fate++)
        if (cm_shared_file_open_in(&files[fate], cm_workspace_part(space, written), legend.options, output,
                                   file_names[fate], err) &&
            space.team->rank == 0)
            cm_shared_file_add(&files[fate], cm_text_of("case,activity,start,end,resource\n"), err);
    cm_buffer row = {0};
    for (cm_ledger_line line; cm_ok(err) && cm_ledger_next(ledger, &line, err);)
        for (cm_fate fate = 0; fate < CM_FATES; fate++) {
            events[fate] += line.copies[fate];
            if (fate < written && line.copies[fate])
                add_copies(&files[fate], &line, fate, &legend, &row, err);
        }
    cm_buffer_free(&row);
    for (cm_fate fate = 0; fate < written; fate++)
        cm_shared_file_close(&files[fate], NULL, err);
    return cm_ok(err);
}
