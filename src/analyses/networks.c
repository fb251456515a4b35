#include "analyses/networks.h"

#include <stdlib.h>

#include "base/number.h"

static bool wants(const cm_network_tally *tally, cm_network_kind kind)
{
    return tally->wanted >> kind & 1;
}

bool cm_network_tally_init(cm_network_tally *tally, cm_workspace space, unsigned wanted, const cm_text *names,
                           size_t name_count, uint64_t events, cm_error *err)
{
    *tally = (cm_network_tally){.space = space, .names = names, .name_count = name_count, .wanted = wanted};
    for (cm_network_kind kind = CM_TOGETHER; kind <= CM_SUBCONTRACTING; kind++)
        if (wants(tally, kind))
            cm_matrix_init(&tally->pairs[kind], cm_workspace_part(space, 3),
                           (uint64_t)name_count * name_count, false, events, err);
    tally->cells = cm_allocate(CM_MOST_RESOURCES_TOGETHER, sizeof *tally->cells, err);
    tally->present = cm_allocate(CM_MOST_RESOURCES_TOGETHER, sizeof *tally->present, err);
    tally->is_present = cm_allocate(name_count, sizeof *tally->is_present, err);
    return cm_ok(err);
}

void cm_network_tally_free(cm_network_tally *tally)
{
    cm_matrix_free(&tally->pairs[CM_TOGETHER]);
    cm_matrix_free(&tally->pairs[CM_SUBCONTRACTING]);
    free(tally->cells);
    free(tally->present);
    free(tally->is_present);
    *tally = (cm_network_tally){0};
}

static uint64_t cell_of(const cm_network_tally *tally, uint32_t source, uint32_t target)
{
    return (uint64_t)source * tally->name_count + target;
}

static bool add_colleague(cm_network_tally *tally, uint32_t resource, cm_text id, cm_error *err)
{
    if (resource == CM_NO_RESOURCE || tally->is_present[resource])
        return true;
    if (tally->present_count == CM_MOST_RESOURCES_TOGETHER)
        return cm_fail(
            err,
            "case %s has more than %s resources, too many pairs for --network together; check that "
            "--case and --resource name the right columns",
            cm_show(id).text, cm_show_count(CM_MOST_RESOURCES_TOGETHER).text);
    tally->present[tally->present_count++] = resource;
    tally->is_present[resource] = true;
    return true;
}

static void close_case(cm_network_tally *tally, cm_error *err)
{
    tally->previous[0] = tally->previous[1] = CM_NO_RESOURCE;
    while (tally->present_count && cm_ok(err)) {
        uint32_t last = tally->present[--tally->present_count];
        tally->is_present[last] = false;
        for (size_t i = 0; i < tally->present_count; i++)
            tally->cells[i] =
                cell_of(tally, CM_MIN(last, tally->present[i]), CM_MAX(last, tally->present[i]));
        cm_matrix_add(&tally->pairs[CM_TOGETHER], tally->cells, NULL, tally->present_count, err);
    }
}

static bool add_turn(cm_network_tally *tally, uint32_t resource, cm_error *err)
{
    uint32_t contractor = tally->previous[0], between = tally->previous[1];
    tally->previous[0] = between;
    tally->previous[1] = resource;
    if (resource != contractor || resource == CM_NO_RESOURCE || between == CM_NO_RESOURCE)
        return true;
    uint64_t cell = cell_of(tally, contractor, between);
    return cm_matrix_add(&tally->pairs[CM_SUBCONTRACTING], &cell, NULL, 1, err);
}

bool cm_network_tally_add(cm_network_tally *tally, const cm_case *stretch, cm_error *err)
{

    for (size_t i = 0; wants(tally, CM_TOGETHER) && i < stretch->count && cm_ok(err); i++)
        add_colleague(tally, stretch->events[i].resource, stretch->id, err);
    for (size_t i = 0; wants(tally, CM_SUBCONTRACTING) && i < stretch->count && cm_ok(err); i++)
        add_turn(tally, stretch->events[i].resource, err);
    if (stretch->closes)
        close_case(tally, err);
    return cm_ok(err);
}

typedef struct {
    cm_spool *links;
    uint64_t side, cases;
} link_collector;

static bool collect_link(void *context, const cm_matrix_entry *entry, cm_error *err)
{
    const link_collector *collector = context;
    cm_link link = {(uint32_t)(entry->cell / collector->side), (uint32_t)(entry->cell % collector->side),
                    entry->count, (double)entry->count / (double)collector->cases};
    return cm_spool_append(collector->links, &link, sizeof link, err);
}

bool cm_network_tally_finish(cm_network_tally *tally, cm_network_kind kind, uint64_t cases,
                             cm_network *network, cm_error *err)
{
    *network = (cm_network){tally->names, cm_spool_new(tally->space.scratch, tally->space.memory / 8)};
    link_collector collector = {&network->links, tally->name_count, cases};
    return cm_matrix_finish(&tally->pairs[kind], (cm_matrix_sink){collect_link, &collector}, err);
}
