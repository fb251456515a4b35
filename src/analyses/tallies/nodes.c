#include "analyses/tallies/nodes.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct cm_node_counts {
    uint64_t last_met; /* twice the number of its last case, plus one if it was there more than once */
    uint64_t events, cases, starts, ends, repeat_cases;
} node_counts;

bool cm_node_tally_init(cm_node_tally *tally, const cm_numbering *names, cm_error *err)
{
    *tally = (cm_node_tally){names, cm_allocate(names->count, sizeof *tally->counts, err),
                             cm_allocate(names->count, sizeof *tally->work, err)};
    return cm_ok(err);
}

void cm_node_tally_free(void *state)
{
    cm_node_tally *tally = state;
    free(tally->counts);
    free(tally->work);
    *tally = (cm_node_tally){0};
}

void cm_node_tally_add(cm_node_tally *tally, const uint32_t *ids, const cm_measures *measures)
{
    const cm_block *block = measures->block;
    node_counts *restrict counts = tally->counts;
    const uint32_t *cases = block->cases;
    const uint64_t first_number = measures->first_number;
    for (size_t i = 0, count = block->count; i < count; i++) {
        node_counts *node = &counts[ids[i]];
        const uint64_t once = 2 * (first_number + cases[i]), is_new = node->last_met < once;
        node->events++;
        node->cases += is_new;
        node->repeat_cases += node->last_met == once;
        node->last_met = once + 1 - is_new;
    }
    for (size_t c = 0; c < block->case_count; c++) {
        counts[ids[block->firsts[c]]].starts += block->opens;
        counts[ids[block->firsts[c + 1] - 1]].ends += block->closes;
    }
    cm_sum *restrict sums = tally->work;
    const int64_t *work = measures->work;
    for (size_t i = 0, count = work ? block->count : 0; i < count; i++)
        sums[ids[i]] += (uint64_t)work[i];
}

bool cm_node_tally_finish(cm_node_tally *tally, const cm_team *team, cm_nodes *nodes, uint32_t **new_ids,
                          cm_error *err)
{
    const size_t count = tally->names->count;
    cm_team_sum(team, (uint64_t *)tally->counts, count * sizeof *tally->counts / sizeof(uint64_t));
    cm_team_reduce_sums(team, 0, tally->work, count);
    *new_ids = cm_allocate(count, sizeof **new_ids, err);
    *nodes = (cm_nodes){0, cm_allocate(count, sizeof *nodes->names, err),
                        cm_allocate(count, sizeof *nodes->totals, err)};
    for (size_t id = 0; id < count && cm_ok(err); id++) {
        const node_counts *node = &tally->counts[id];
        const bool is_listed = node->events && tally->names->names[id].length;
        (*new_ids)[id] = is_listed ? (uint32_t)nodes->count : CM_NO_ID;
        if (!is_listed)
            continue;
        nodes->names[nodes->count] = tally->names->names[id];
        nodes->totals[nodes->count++] = (cm_node_totals){tally->work[id], node->events, node->cases,
                                                         node->starts,    node->ends,   node->repeat_cases};
    }
    return cm_team_agree(team, err);
}

static bool read_node(cm_table_cursor *cursor, cm_error *err)
{
    const cm_table_form *form = &cursor->table->form;
    const uint32_t id = (uint32_t)cursor->index - 1;
    const cm_node_totals *node = &cm_table_nodes(cursor->table, form->fields[0].type)->totals[id];
    const cm_value row[] = {CM_VALUE(id, id),
                            CM_VALUE(count, node->events),
                            CM_VALUE(count, node->cases),
                            CM_VALUE(count, node->starts),
                            CM_VALUE(count, node->ends),
                            CM_SECONDS(node->work),
                            CM_VALUE(count, node->repeat_cases)};
    memcpy(cursor->row, row, form->field_count * sizeof *row);
    return cm_ok(err);
}

bool cm_add_node_table(cm_answer *answer, const cm_table_form *form, cm_error *err)
{
    cm_table *table = cm_answer_add_table(answer, form, err);
    table->form.read = read_node;
    if (answer->space.team->rank == 0)
        table->own_rows = cm_table_nodes(table, form->fields[0].type)->count;
    return cm_table_collect(table, answer->space.team, err);
}
