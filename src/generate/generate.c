#include "generate/generate.h"

#include <stdlib.h>

#include "base/notify.h"
#include "base/number.h"
#include "generate/rows.h"

static bool ends_with(cm_text name, const char *ending)
{
    size_t length = strlen(ending);
    return name.length >= length &&
           cm_text_equal_folded((cm_text){name.bytes + name.length - length, length}, cm_text_of(ending));
}

bool cm_generate_check(const cm_options *options, cm_error *err)
{
    static const char *const other_formats[] = {".xes",  ".h5",  ".hdf5", ".parquet",
                                                ".xlsx", ".zip", ".bz2",  ".xz"};
    cm_text stem;
    cm_packing_of_name(options->output, &stem);
    for (size_t i = 0; i < CM_COUNT_OF(other_formats); i++)
        if (ends_with(stem, other_formats[i]))
            return cm_fail_usage(
                err,
                "generate writes .csv, .csv.gz or .csv.zst, not %s; casemill convert turns those "
                "into .xes or .h5",
                other_formats[i]);
    return true;
}

static void tell_result(const cm_outline *outline, const cm_shared_file *file, const char *name,
                        const cm_observer *observer)
{
    cm_error ignored = {0};
    char *line =
        cm_format(&ignored, "Wrote %s events of %s cases to %s (%s).\n", cm_show_count(outline->events).text,
                  cm_show_count(outline->cases).text, name, cm_show_size(file->size).text);
    if (line)
        cm_notify_result(observer, line);
    free(line);
}

bool cm_generate(cm_workspace space, const cm_process *process, const cm_options *options,
                 const cm_observer *observer, cm_error *err)
{
    cm_outline outline = {0};
    cm_shared_file file;
    if (cm_shared_file_open(&file, space, options, err)) {
        cm_outline_make(&outline, process, options, err);
        if (cm_team_agree(space.team, err))
            cm_outline_write(&outline, options->row_order, &file, observer, err);
    }
    if (!cm_shared_file_close(&file, observer, err))
        return false;
    tell_result(&outline, &file, options->output, observer);
    return true;
}
