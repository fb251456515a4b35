/* The tables of activities, resources, their pairs, and rejected rows. */
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "discover/dependency_graph.h"
#include "formats/csv/writer.h"
#include "results/result_files.h"

/* A name may fill a million cells, so whether it needs quotes or a guard is found out once. */
typedef struct {
    const cm_text *texts;
    bool *plain;
} names;

static names names_of(const cm_nodes *nodes, cm_error *err)
{
    names made = {nodes->names, cm_allocate(nodes->count, sizeof(bool), err)};
    for (size_t i = 0; made.plain && i < nodes->count; i++)
        made.plain[i] = cm_csv_is_plain(nodes->names[i]);
    return made;
}

CM_INLINE void add_padded(cm_writer *table, cm_text text, char after)
{
    cm_buffer *pending = &table->pending;
    if (!cm_buffer_reserve(pending, text.length + 1, table->err))
        return;
    size_t length = pending->length + text.length + 1;
    *cm_padded_copy(pending->bytes + pending->length, text) = after;
    pending->length = length;
}

CM_INLINE void add_name(cm_writer *table, const names *all, size_t id)
{
    if (CM_UNLIKELY(!all->plain[id])) {
        cm_csv_text(table, all->texts[id]);
        return;
    }
    add_padded(table, all->texts[id], ',');
}

static bool write_nodes(cm_output *output, const char *name, const char *header, const cm_nodes *nodes,
                        bool timed, cm_error *err)
{
    cm_writer table = cm_csv_open(output, name, header, err);
    for (size_t i = 0; i < nodes->count; i++) {
        const cm_node_totals *node = &nodes->totals[i];
        cm_csv_text(&table, nodes->names[i]);
        cm_csv_count(&table, node->events);
        cm_csv_count(&table, node->cases);
        cm_csv_count(&table, node->starts);
        cm_csv_count(&table, node->ends);
        cm_csv_seconds_if(&table, timed, node->work);
        cm_csv_end_row(&table);
    }
    return cm_writer_close(&table);
}

static bool write_steps(cm_output *output, const cm_totals *totals, const names *activities, cm_error *err)
{
    cm_writer table =
        cm_csv_open(output, "tables/dfg.csv",
                    "source,target,count,cases,dependency,total_s,mean_s,median_s,p95_s,min_s,max_s", err);
    for (size_t i = 0; i < totals->step_count; i++) {
        const cm_step *step = &totals->steps[i];
        const cm_durations *wait = &step->wait;
        const cm_sum times[] = {wait->total,          cm_mean(wait->total, step->count),
                                (cm_sum)wait->median, (cm_sum)wait->p95,
                                (cm_sum)wait->min,    (cm_sum)wait->max};
        add_name(&table, activities, step->source);
        add_name(&table, activities, step->target);
        cm_csv_count(&table, step->count);
        cm_csv_count(&table, step->cases);
        cm_csv_fraction(&table, cm_step_dependency(totals, step));
        for (size_t t = 0; t < CM_COUNT_OF(times); t++)
            cm_csv_seconds_if(&table, totals->timed, times[t]);
        cm_csv_end_row(&table);
    }
    return cm_writer_close(&table);
}

/* The cells after a handover's names depend on its count alone, and a long table has mostly small counts. */
typedef struct {
    char text[CM_SHORT_TEXT];
    uint8_t length;
} row_end;

static inline void end_handover(cm_writer *table, uint64_t count, uint64_t cases, row_end *known)
{
    if (known && known->length) {
        add_padded(table, (cm_text){known->text, known->length}, '\n');
        cm_writer_drain(table);
        return;
    }
    size_t begin = table->pending.length;
    cm_csv_count(table, count);
    cm_csv_fraction(table, (double)count / (double)cases);
    if (known && cm_ok(table->err)) {
        known->length = (uint8_t)(table->pending.length - begin - 1);
        memcpy(known->text, table->pending.bytes + begin, known->length);
    }
    cm_csv_end_row(table);
}

static bool write_handovers(cm_output *output, const cm_totals *totals, const names *resources, cm_error *err)
{
    row_end small[256] = {0};
    cm_writer table = cm_csv_open(output, "tables/handover.csv", "source,target,count,per_case", err);
    cm_spool_reader reader = {.spool = &totals->handovers};
    for (cm_handover pair; cm_ok(err) && cm_spool_next(&reader, &pair, sizeof pair, err);) {
        add_name(&table, resources, pair.source);
        add_name(&table, resources, pair.target);
        end_handover(&table, pair.count, totals->cases,
                     pair.count < CM_COUNT_OF(small) ? &small[pair.count] : NULL);
    }
    cm_spool_reader_free(&reader);
    return cm_writer_close(&table);
}

static bool write_resource_activities(cm_output *output, const cm_totals *totals, const names *resources,
                                      const names *activities, cm_error *err)
{
    cm_writer table =
        cm_csv_open(output, "tables/resource-activities.csv", "resource,activity,events,work_s", err);
    cm_spool_reader reader = {.spool = &totals->resource_activities};
    for (cm_resource_activity pair; cm_ok(err) && cm_spool_next(&reader, &pair, sizeof pair, err);) {
        add_name(&table, resources, pair.resource);
        add_name(&table, activities, pair.activity);
        cm_csv_count(&table, pair.events);
        cm_csv_seconds_if(&table, totals->timed, pair.work);
        cm_csv_end_row(&table);
    }
    cm_spool_reader_free(&reader);
    return cm_writer_close(&table);
}

bool cm_write_tables(cm_output *output, const cm_totals *totals, cm_error *err)
{
    names activities = names_of(&totals->activities, err), resources = names_of(&totals->resources, err);
    bool written = activities.plain && resources.plain &&
                   write_nodes(output, "tables/activities.csv", "activity,events,cases,starts,ends,work_s",
                               &totals->activities, totals->timed, err) &&
                   write_nodes(output, "tables/resources.csv", "resource,events,cases,starts,ends,work_s",
                               &totals->resources, totals->timed, err) &&
                   write_steps(output, totals, &activities, err) &&
                   write_handovers(output, totals, &resources, err) &&
                   write_resource_activities(output, totals, &resources, &activities, err);
    free(activities.plain);
    free(resources.plain);
    return written;
}

/* A path or a reason may hold bytes that are not UTF-8. */
static void add_any_bytes(cm_writer *table, cm_text text)
{
    cm_buffer clean = {0};
    if (cm_text_is_utf8(text))
        cm_csv_text(table, text);
    else if (cm_append_as_utf8(&clean, text, table->err))
        cm_csv_text(table, cm_buffer_text(&clean));
    cm_buffer_free(&clean);
}

static void add_rejections(cm_writer *table, const cm_findings *findings, cm_error *err)
{
    cm_spool_reader reader = {.spool = findings->rejections};
    for (cm_rejection row; reader.spool && cm_ok(err) && cm_spool_next(&reader, &row, sizeof row, err);) {
        const char *reason = cm_spool_take(&reader, row.reason_length, err);
        add_any_bytes(table, cm_text_of(findings->files->items[row.file]));
        cm_csv_count(table, row.line);
        add_any_bytes(table, reason ? (cm_text){reason, row.reason_length} : cm_text_of(""));
        cm_csv_end_row(table);
    }
    cm_spool_reader_free(&reader);
}

bool cm_write_rejections_of(cm_output *output, const cm_findings *logs, size_t count, cm_error *err)
{
    if (logs->options->on_error != CM_ON_ERROR_SKIP)
        return true;
    cm_writer table = cm_csv_open(output, "tables/rejected.csv", "file,line,reason", err);
    for (size_t i = 0; i < count; i++)
        add_rejections(&table, &logs[i], err);
    return cm_writer_close(&table);
}

bool cm_write_rejections(cm_output *output, const cm_findings *findings, cm_error *err)
{
    return cm_write_rejections_of(output, findings, 1, err);
}
