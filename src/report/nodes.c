#include "report/nodes.h"

#include <stdlib.h>

#include "base/strongest.h"

#define BOUNDARY_NODES 200

bool cm_flag_strongest(bool *shown, const void *items, size_t count, size_t item_size, cm_weigh *weigh,
                       size_t limit, cm_error *err)
{
    cm_strongest strongest = {.items = cm_allocate(limit, sizeof(cm_weighted), err), .limit = limit};
    if (!strongest.items)
        return false;
    for (size_t i = 0; i < count; i++)
        cm_strongest_offer(&strongest, weigh((const char *)items + i * item_size), i);
    for (size_t i = 0; i < strongest.count; i++)
        shown[strongest.items[i].key] = true;
    free(strongest.items);
    return true;
}

static uint64_t events_of(const void *node)
{
    return ((const cm_node_totals *)node)->events;
}

static uint64_t starts_of(const void *node)
{
    return ((const cm_node_totals *)node)->starts;
}

static uint64_t ends_of(const void *node)
{
    return ((const cm_node_totals *)node)->ends;
}

bool *cm_busiest_nodes(const cm_nodes *nodes, size_t limit, cm_error *err)
{
    size_t size = sizeof *nodes->totals;
    bool *shown = cm_allocate(nodes->count, sizeof *shown, err);
    if (shown && cm_flag_strongest(shown, nodes->totals, nodes->count, size, events_of, limit, err) &&
        cm_flag_strongest(shown, nodes->totals, nodes->count, size, starts_of, BOUNDARY_NODES, err) &&
        cm_flag_strongest(shown, nodes->totals, nodes->count, size, ends_of, BOUNDARY_NODES, err))
        return shown;
    free(shown);
    return NULL;
}

void cm_page_nodes(cm_page_json *json, const char *key, const cm_nodes *nodes, const bool *shown)
{
    size_t omitted = 0;
    cm_page_open_table(json, key, "id name events cases starts ends work repeatCases");
    for (size_t id = 0; id < nodes->count; id++) {
        if (!shown[id]) {
            omitted++;
            continue;
        }
        const cm_node_totals *node = &nodes->totals[id];
        cm_page_open(json, '[');
        cm_page_count(json, id);
        cm_page_name(json, nodes->names[id]);
        cm_page_count(json, node->events);
        cm_page_count(json, node->cases);
        cm_page_count(json, node->starts);
        cm_page_count(json, node->ends);
        cm_page_seconds(json, node->work);
        cm_page_count(json, node->repeat_cases);
        cm_page_close(json, ']');
    }
    cm_page_close_table(json, omitted);
}
