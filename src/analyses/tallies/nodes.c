#include "analyses/tallies/nodes.h"

#include "base/memory.h"

#include <stdlib.h>

/* What changes with every event is small, and its three counts share a word, so that one addition serves all.
 * The first is the largest. When it reaches its top bit, they move to the node's totals. */
enum { FIELD_BITS = 21, FULL = 1 << (FIELD_BITS - 1), FIELD_MASK = (1 << FIELD_BITS) - 1 };

typedef struct cm_node_counts {
    uint64_t last_met; /* twice the number of its last case, plus one if it was there more than once */
    uint64_t recent;   /* from its lowest bit: events, cases, and cases that repeat it */
    uint64_t work;     /* its low 64 bits */
} node_counts;

typedef struct cm_node_sums {
    uint64_t events, cases, starts, ends, repeat_cases;
} node_sums;

bool cm_node_tally_init(cm_node_tally *tally, const cm_numbering *names, cm_error *err)
{
    *tally = (cm_node_tally){names, cm_allocate(names->count, sizeof *tally->counts, err),
                             cm_allocate(names->count, sizeof *tally->sums, err),
                             cm_allocate(names->count, sizeof *tally->work, err)};
    return cm_ok(err);
}

void cm_node_tally_free(void *state)
{
    cm_node_tally *tally = state;
    free(tally->counts);
    free(tally->sums);
    free(tally->work);
    *tally = (cm_node_tally){0};
}

static void move_to_sums(cm_node_tally *tally, size_t id)
{
    node_counts *node = &tally->counts[id];
    tally->sums[id].events += node->recent & FIELD_MASK;
    tally->sums[id].cases += node->recent >> FIELD_BITS & FIELD_MASK;
    tally->sums[id].repeat_cases += node->recent >> 2 * FIELD_BITS;
    node->recent = 0;
}

CM_INLINE void add_events(cm_node_tally *tally, const uint32_t *ids, const cm_measures *measures,
                          const int64_t *work)
{
    node_counts *counts = tally->counts;
    const uint32_t *cases = measures->block->cases;
    const uint64_t first_number = measures->first_number;
    for (size_t i = 0, count = measures->block->count; i < count; i++) {
        node_counts *node = &counts[ids[i]];
        const uint64_t once = 2 * (first_number + cases[i]), is_new = node->last_met < once,
                       is_second = node->last_met == once;
        node->last_met = once + 1 - is_new;
        if (CM_UNLIKELY((node->recent += 1 + (is_new << FIELD_BITS) + (is_second << 2 * FIELD_BITS)) & FULL))
            move_to_sums(tally, ids[i]);
        if (work && CM_UNLIKELY(__builtin_add_overflow(node->work, (uint64_t)work[i], &node->work)))
            tally->work[ids[i]] += (cm_sum)1 << 64;
    }
}

void cm_node_tally_add(cm_node_tally *tally, const uint32_t *ids, const cm_measures *measures)
{
    if (measures->work)
        add_events(tally, ids, measures, measures->work);
    else
        add_events(tally, ids, measures, NULL);
    const cm_block block = *measures->block;
    node_sums *sums = tally->sums;
    for (size_t c = 0; c < block.case_count; c++) {
        sums[ids[block.firsts[c]]].starts += block.opens;
        sums[ids[block.firsts[c + 1] - 1]].ends += block.closes;
    }
}

bool cm_node_tally_finish(cm_node_tally *tally, const cm_team *team, cm_nodes *nodes, uint32_t **new_ids,
                          cm_error *err)
{
    const size_t count = tally->names->count;
    for (size_t id = 0; id < count; id++) {
        move_to_sums(tally, id);
        tally->work[id] += tally->counts[id].work;
    }
    cm_team_sum(team, (uint64_t *)tally->sums, count * sizeof *tally->sums / sizeof(uint64_t));
    cm_team_reduce_sums(team, 0, tally->work, count);
    *new_ids = cm_allocate(count, sizeof **new_ids, err);
    *nodes = (cm_nodes){0, cm_allocate(count, sizeof *nodes->names, err),
                        cm_allocate(count, sizeof *nodes->totals, err)};
    for (size_t id = 0; id < count && cm_ok(err); id++) {
        const node_sums *node = &tally->sums[id];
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
