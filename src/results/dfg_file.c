/* models/log.dfg: the directly-follows graph as pm4py reads it. */
#include "base/notify.h"
#include "files/writer.h"
#include "results/result_files.h"

/* The format has no escapes, so a line end is written as \n or \r. Returns whether there was one. */
static bool write_name(cm_writer *file, cm_text name)
{
    bool changed = false;
    for (size_t i = 0; i < name.length; i++) {
        const char *spelled = name.bytes[i] == '\n' ? "\\n" : name.bytes[i] == '\r' ? "\\r" : NULL;
        cm_write_text(file, spelled ? cm_text_of(spelled) : (cm_text){name.bytes + i, 1});
        changed |= spelled != NULL;
    }
    cm_write_string(file, "\n");
    return changed;
}

static void write_number(cm_writer *file, uint64_t number, const char *after)
{
    cm_write_count(file, number);
    cm_write_string(file, after);
}

static void write_borders(cm_writer *file, const cm_nodes *activities, bool ends)
{
    size_t count = 0;
    for (size_t i = 0; i < activities->count; i++)
        count += (ends ? activities->totals[i].ends : activities->totals[i].starts) > 0;
    write_number(file, count, "\n");
    for (size_t i = 0; i < activities->count; i++) {
        uint64_t cases = ends ? activities->totals[i].ends : activities->totals[i].starts;
        if (cases) {
            write_number(file, i, "x");
            write_number(file, cases, "\n");
        }
    }
}

bool cm_write_dfg(cm_output *output, const cm_totals *totals, const cm_observer *observer, cm_error *err)
{
    cm_writer file = cm_writer_open(output, "models/log.dfg", err);
    bool changed = false;
    write_number(&file, totals->activities.count, "\n");
    for (size_t i = 0; i < totals->activities.count; i++)
        changed |= write_name(&file, totals->activities.names[i]);
    write_borders(&file, &totals->activities, false);
    write_borders(&file, &totals->activities, true);
    for (size_t i = 0; i < totals->step_count; i++) {
        write_number(&file, totals->steps[i].source, ">");
        write_number(&file, totals->steps[i].target, "x");
        write_number(&file, totals->steps[i].count, "\n");
    }
    if (changed)
        cm_notify(
            observer,
            "models/log.dfg cannot hold the line ends in some activity names, and has \\n or \\r for them");
    return cm_writer_close(&file);
}
