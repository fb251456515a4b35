#include "results/case_tables.h"

#include "analyses/groups.h"
#include "base/number.h"
#include "formats/csv/writer.h"
#include "log/case_row.h"

static void add_time(cm_writer *table, bool timed, cm_time time)
{
    if (timed)
        cm_csv_time(table, time);
    else
        cm_csv_empty(table);
}

bool cm_write_case_table(cm_output *output, const cm_spool *rows, bool timed, cm_error *err)
{
    cm_writer table =
        cm_csv_open(output, "tables/cases.csv", "case,events,start,end,duration_s,variant", err);
    cm_spool_reader reader = {.spool = rows};
    for (cm_pair pair; cm_ok(err) && cm_pair_next(&reader, &pair, err);) {
        cm_case_row row;
        memcpy(&row, pair.value.bytes, sizeof row);
        cm_csv_text(&table, pair.key);
        cm_csv_count(&table, row.events);
        add_time(&table, timed, row.start);
        add_time(&table, timed, row.end);
        cm_csv_seconds_if(&table, timed, (uint64_t)(row.end - row.start));
        cm_csv_count(&table, row.variant);
        cm_csv_end_row(&table);
    }
    cm_spool_reader_free(&reader);
    return cm_writer_close(&table);
}

bool cm_write_group_table(cm_output *output, const cm_spool *groups, bool timed, cm_error *err)
{
    cm_writer table =
        cm_csv_open(output, "tables/groups.csv", "value,cases,events,mean_s,median_s,p95_s", err);
    cm_spool_reader reader = {.spool = groups};
    for (cm_pair pair; cm_ok(err) && cm_pair_next(&reader, &pair, err);) {
        cm_group_totals group = cm_group_totals_of(pair);
        cm_csv_text(&table, pair.key);
        cm_csv_count(&table, group.cases);
        cm_csv_count(&table, group.events);
        cm_csv_seconds_if(&table, timed, cm_mean(group.durations.total, group.cases));
        cm_csv_seconds_if(&table, timed, (uint64_t)group.durations.median);
        cm_csv_seconds_if(&table, timed, (uint64_t)group.durations.p95);
        cm_csv_end_row(&table);
    }
    cm_spool_reader_free(&reader);
    return cm_writer_close(&table);
}
