#include "analyses/nodes.h"

#include <stdlib.h>

#include "base/memory.h"

bool cm_node_tally_init(cm_node_tally *tally, cm_workspace space, cm_log_names names, uint64_t events,
                        cm_error *err)
{
    size_t activities = names.activity_count, resources = names.resource_count;
    *tally = (cm_node_tally){.names = names,
                             .space = space,
                             .activities = cm_allocate(activities, sizeof *tally->activities, err),
                             .resources = cm_allocate(resources, sizeof *tally->resources, err),
                             .activity_ids = cm_allocate(activities, sizeof *tally->activity_ids, err),
                             .resource_ids = cm_allocate(resources, sizeof *tally->resource_ids, err)};
    cm_workspace quarter = cm_workspace_part(space, 4), rest = space;
    rest.memory -= quarter.memory;
    return cm_matrix_init(&tally->work, quarter, resources * activities, true, events, err) &&
           cm_matrix_init(&tally->handovers, rest, resources * resources, false, events, err) && cm_ok(err);
}

void cm_node_tally_free(cm_node_tally *tally)
{
    free(tally->activities);
    free(tally->resources);
    free(tally->activity_ids);
    free(tally->resource_ids);
    cm_matrix_free(&tally->work);
    cm_matrix_free(&tally->handovers);
    *tally = (cm_node_tally){0};
}

static void meet_in_case(cm_node_counts *node, uint64_t case_number)
{
    node->cases += node->last_case != case_number;
    node->last_case = case_number;
}

static bool add_events(cm_node_tally *tally, const cm_batch *batch, cm_error *err)
{
    cm_node_counts *restrict activities = tally->activities, *restrict resources = tally->resources;
    const size_t count = batch->count, width = tally->names.activity_count;
    uint64_t cells[CM_BATCH_EVENTS], work[CM_BATCH_EVENTS], any_work = 0;
    for (size_t i = 0; i < count; i++) {
        const cm_event event = batch->events[1 + i];
        meet_in_case(&activities[event.activity], batch->cases[1 + i]);
        meet_in_case(&resources[event.resource], batch->cases[1 + i]);
        cells[i] = event.resource * width + event.activity;
        any_work |= work[i] = (uint64_t)CM_MAX(event.end - event.start, 0);
    }
    return cm_matrix_add(&tally->work, cells, any_work ? work : NULL, count, err);
}

static bool add_handovers(cm_node_tally *tally, const cm_batch *batch, cm_error *err)
{
    uint64_t cells[CM_BATCH_EVENTS];
    size_t count = 0;
    for (size_t i = 0; i < batch->follower_count; i++) {
        const cm_event *event = &batch->events[batch->followers[i]];
        cells[count] = event[-1].resource * tally->names.resource_count + event->resource;
        count += (event[-1].resource != CM_NO_RESOURCE) & (event->resource != CM_NO_RESOURCE);
    }
    return cm_matrix_add(&tally->handovers, cells, NULL, count, err);
}

bool cm_node_tally_add(cm_node_tally *tally, const cm_batch *batch, cm_error *err)
{
    for (const cm_case_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        tally->activities[span->first_activity].starts++;
        tally->activities[span->last_activity].ends++;
        tally->resources[span->first_resource].starts++;
        tally->resources[span->last_resource].ends++;
    }
    return add_events(tally, batch, err) && add_handovers(tally, batch, err);
}

/* Sums the counts over the ranks, and lists on rank 0 the nodes from `first` on that occur. */
static void list_nodes(const cm_team *team, cm_node_counts *counts, const cm_text *names, size_t first,
                       size_t count, uint32_t *ids, cm_nodes *nodes, cm_error *err)
{
    cm_team_sum(team, (uint64_t *)counts, count * sizeof *counts / sizeof(uint64_t));
    uint32_t occurring = 0;
    for (size_t id = 0; id < count; id++)
        ids[id] = id >= first && counts[id].cases ? occurring++ : CM_NO_ID;
    if (team->rank)
        return;
    *nodes = (cm_nodes){occurring, cm_allocate(occurring, sizeof *nodes->names, err),
                        cm_allocate(occurring, sizeof *nodes->totals, err)};
    for (size_t id = 0; id < count && cm_ok(err); id++)
        if (ids[id] != CM_NO_ID) {
            nodes->names[ids[id]] = names[id];
            nodes->totals[ids[id]] = (cm_node_totals){
                .cases = counts[id].cases, .starts = counts[id].starts, .ends = counts[id].ends};
        }
}

typedef struct {
    const cm_node_tally *tally;
    cm_totals *totals;
} summing;

static void add_work(cm_node_totals *node, const cm_matrix_entry *entry)
{
    node->events += entry->count;
    node->work += entry->sum;
}

static bool take_work(void *context, const cm_matrix_entry *entry, cm_error *err)
{
    const cm_node_tally *tally = ((summing *)context)->tally;
    cm_totals *totals = ((summing *)context)->totals;
    cm_resource_activity row = {entry->sum, tally->resource_ids[entry->cell / tally->names.activity_count],
                                tally->activity_ids[entry->cell % tally->names.activity_count], entry->count};
    add_work(&totals->activities.totals[row.activity], entry);
    if (row.resource == CM_NO_ID) {
        totals->quality.no_resource += entry->count;
        return true;
    }
    add_work(&totals->resources.totals[row.resource], entry);
    return cm_spool_append(&totals->resource_activities, &row, sizeof row, err);
}

static bool take_handover(void *context, const cm_matrix_entry *entry, cm_error *err)
{
    const cm_node_tally *tally = ((summing *)context)->tally;
    cm_handover row = {tally->resource_ids[entry->cell / tally->names.resource_count],
                       tally->resource_ids[entry->cell % tally->names.resource_count], entry->count};
    return cm_spool_append(&((summing *)context)->totals->handovers, &row, sizeof row, err);
}

bool cm_node_tally_finish(cm_node_tally *tally, cm_totals *totals, cm_error *err)
{
    const cm_workspace space = tally->space;
    const cm_log_names names = tally->names;
    list_nodes(space.team, tally->activities, names.activities, 0, names.activity_count, tally->activity_ids,
               &totals->activities, err);
    list_nodes(space.team, tally->resources, names.resources, CM_NO_RESOURCE + 1, names.resource_count,
               tally->resource_ids, &totals->resources, err);
    totals->resource_activities = cm_spool_new(space.scratch, space.memory / 4);
    totals->handovers = cm_spool_new(space.scratch, space.memory / 2);
    summing context = {tally, totals};
    return cm_team_agree(space.team, err) &&
           cm_matrix_finish(&tally->work, (cm_matrix_sink){take_work, &context}, err) &&
           cm_matrix_finish(&tally->handovers, (cm_matrix_sink){take_handover, &context}, err);
}
