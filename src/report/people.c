#include <stdlib.h>

#include "base/strongest.h"
#include "report/data.h"
#include "report/nodes.h"

#define RESOURCES 2500
#define HANDOVERS 250
#define RADAR_AXES 8

/* Writes each shown resource's strongest links, from a stream in the order of resources, as rows of
 * [resource, sum of all its links, [other end, count, other end, count, ...]]. */
typedef struct {
    cm_page_json *json;
    const bool *shown;
    cm_strongest strongest;
    uint64_t sum;
    uint32_t resource;
} radar_writer;

static void finish_radar(radar_writer *radar)
{
    cm_page_json *json = radar->json;
    if (radar->sum && radar->shown[radar->resource]) {
        cm_page_open(json, '[');
        cm_page_count(json, radar->resource);
        cm_page_count(json, radar->sum);
        cm_page_open(json, '[');
        for (size_t i = 0; i < radar->strongest.count; i++) {
            cm_page_count(json, radar->strongest.items[i].key);
            cm_page_count(json, radar->strongest.items[i].weight);
        }
        cm_page_close(json, ']');
        cm_page_close(json, ']');
    }
    cm_strongest_clear(&radar->strongest);
    radar->sum = 0;
}

static inline void add_link(radar_writer *radar, uint32_t resource, uint32_t other, uint64_t count)
{
    if (CM_UNLIKELY(resource != radar->resource)) {
        finish_radar(radar);
        radar->resource = resource;
    }
    radar->sum += count;
    cm_strongest_offer(&radar->strongest, count, other);
}

static void write_tasks(cm_page_json *json, const cm_totals *totals, const bool *shown)
{
    cm_weighted axes[RADAR_AXES];
    radar_writer radar = {.json = json, .shown = shown, .strongest = {.items = axes, .limit = RADAR_AXES}};
    cm_spool_reader reader = {.spool = totals->resource_activities};
    cm_page_open_table(json, "tasks", "resource sum links");
    for (cm_resource_activity task; cm_spool_next(&reader, &task, sizeof task, json->err);)
        add_link(&radar, task.resource, task.activity, task.events);
    finish_radar(&radar);
    cm_page_close_table(json, 0);
    cm_spool_reader_free(&reader);
}

/* The one pass over the handovers also finds the strongest to others, and apart from them those to oneself,
 * which would often crowd them out. */
static void write_partners(cm_page_json *json, const cm_totals *totals, const bool *shown,
                           cm_strongest network[2])
{
    cm_weighted axes[RADAR_AXES];
    radar_writer radar = {.json = json, .shown = shown, .strongest = {.items = axes, .limit = RADAR_AXES}};
    cm_spool_reader reader = {.spool = totals->handovers};
    cm_page_open_table(json, "partners", "resource sum links");
    for (cm_link handover; cm_spool_next(&reader, &handover, sizeof handover, json->err);) {
        add_link(&radar, handover.source, handover.target, handover.count);
        cm_strongest_offer(&network[handover.source == handover.target], handover.count,
                           (uint64_t)handover.source << 32 | handover.target);
    }
    finish_radar(&radar);
    cm_page_close_table(json, 0);
    cm_spool_reader_free(&reader);
}

/* Flags the resources that they touch. */
static void write_handovers(cm_page_json *json, const cm_strongest *network, bool *shown)
{
    for (size_t i = 0; i < network->count; i++) {
        uint32_t source = (uint32_t)(network->items[i].key >> 32), target = (uint32_t)network->items[i].key;
        shown[source] = shown[target] = true;
        cm_page_open(json, '[');
        cm_page_count(json, source);
        cm_page_count(json, target);
        cm_page_count(json, network->items[i].weight);
        cm_page_close(json, ']');
    }
}

void cm_page_people(cm_page_json *json, const cm_totals *totals)
{
    bool *shown = cm_busiest_nodes(&totals->resources, RESOURCES, json->err);
    if (!shown)
        return;
    cm_weighted to_others[HANDOVERS], to_oneself[HANDOVERS];
    cm_strongest network[] = {{.items = to_others, .limit = HANDOVERS},
                              {.items = to_oneself, .limit = HANDOVERS}};
    write_tasks(json, totals, shown);
    write_partners(json, totals, shown, network);
    cm_page_open_table(json, "handovers", "source target count");
    write_handovers(json, &network[0], shown);
    write_handovers(json, &network[1], shown);
    uint64_t pairs = cm_spool_size(totals->handovers) / sizeof(cm_link);
    cm_page_close_table(json, pairs - network[0].count - network[1].count);
    cm_page_nodes(json, "resources", &totals->resources, shown);
    free(shown);
}
