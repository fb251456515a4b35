#include "analyses/tallies/links.h"

size_t cm_link_tally_reserve(const cm_analysis_plan *plan)
{
    const uint64_t side = plan->schema->resources.count;
    return CM_MAX(cm_matrix_size(side * side, false), CM_MIB);
}

bool cm_link_tally_open(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    cm_link_tally *tally = state;
    tally->side = plan->schema->resources.count;
    return cm_matrix_init(&tally->pairs, plan->space, tally->side * tally->side, false, plan->rows, err);
}

void cm_link_tally_free(void *tally)
{
    cm_matrix_free(&((cm_link_tally *)tally)->pairs);
}

bool cm_link_tally_flush(cm_link_tally *tally, cm_error *err)
{
    const size_t count = tally->count;
    tally->count = 0;
    return cm_matrix_add(&tally->pairs, tally->waiting, NULL, count, err);
}

static bool read_link(cm_table_cursor *cursor, cm_error *err)
{
    cm_link link;
    if (!cm_spool_next(&cursor->reader, &link, sizeof link, err))
        return false;
    cursor->row[0].id = link.source;
    cursor->row[1].id = link.target;
    cursor->row[2].count = link.count;
    cursor->row[3].fraction = (double)link.count / (double)cursor->table->totals->cases;
    return true;
}

typedef struct {
    cm_table *table;
    const uint32_t *ids;
    uint64_t side;
    uint64_t source; /* of the last cell. They ascend, which saves a division for each */
} link_list;

static bool list_link(void *context, const cm_matrix_entry *entry, cm_error *err)
{
    link_list *list = context;
    if (entry->cell - list->source * list->side >= list->side)
        list->source = entry->cell / list->side;
    const cm_link link = {list->ids[list->source], list->ids[entry->cell - list->source * list->side],
                          entry->count};
    return cm_table_append_record(list->table, &link, sizeof link, err);
}

bool cm_link_tally_finish(cm_link_tally *tally, const cm_table_form *form, cm_answer *answer, cm_error *err)
{
    link_list list = {cm_answer_add_table(answer, form, err), answer->resource_ids, tally->side, 0};
    list.table->form.read = read_link;
    cm_link_tally_flush(tally, err);
    return cm_matrix_finish(&tally->pairs, (cm_matrix_sink){list_link, &list}, err) &&
           cm_table_collect(list.table, answer->space.team, err);
}
