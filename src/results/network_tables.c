#include "results/network_tables.h"

#include "formats/csv/writer.h"

static const struct {
    const char *name, *header;
} tables[] = {
    [CM_TOGETHER] = {"tables/working-together.csv", "source,target,cases,share"},
    [CM_SUBCONTRACTING] = {"tables/subcontracting.csv", "source,target,count,per_case"},
    [CM_SIMILAR] = {"tables/similar-activities.csv", "source,target,common_activities,correlation"},
};

bool cm_write_network(cm_output *output, cm_network_kind kind, const cm_network *network, cm_error *err)
{
    cm_writer table = cm_csv_open(output, tables[kind].name, tables[kind].header, err);
    cm_spool_reader reader = {.spool = &network->links};
    for (cm_link link; cm_ok(err) && cm_spool_next(&reader, &link, sizeof link, err);) {
        cm_csv_text(&table, network->names[link.source]);
        cm_csv_text(&table, network->names[link.target]);
        cm_csv_count(&table, link.count);
        cm_csv_fraction(&table, link.value);
        cm_csv_end_row(&table);
    }
    cm_spool_reader_free(&reader);
    return cm_writer_close(&table);
}
