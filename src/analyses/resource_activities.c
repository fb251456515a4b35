/* Who does what: the events and the work of each resource in each activity. */
#include "analyses/registry.h"
#include "analyses/tallies/matrix.h"

#define AT_ONCE 1024

static bool read_row(cm_table_cursor *cursor, cm_error *err)
{
    cm_resource_activity pair;
    if (!cm_spool_next(&cursor->reader, &pair, sizeof pair, err))
        return false;
    cursor->row[0].id = pair.resource;
    cursor->row[1].id = pair.activity;
    cursor->row[2].count = pair.events;
    cursor->row[3] = CM_SECONDS(pair.work);
    return true;
}

static const cm_field fields[] = {{"resource", CM_FIELD_RESOURCE, true},
                                  {"activity", CM_FIELD_ACTIVITY, true},
                                  {"events", CM_FIELD_COUNT, true},
                                  {"work_s", CM_FIELD_SECONDS, false}};
static const cm_table_form form = {"resource-activities", CM_FIELDS(fields),
                                   .stored_as = "resource_activities", .read = read_row};

static uint64_t cell_count(const cm_schema *schema)
{
    return schema->resources.count * schema->activities.count;
}

static size_t reserve(const cm_analysis_plan *plan)
{
    return CM_MAX(cm_matrix_size(cell_count(plan->schema), true), CM_MIB);
}

static bool open_matrix(void *matrix, const cm_analysis_plan *plan, cm_error *err)
{
    return cm_matrix_init(matrix, plan->space, cell_count(plan->schema), true, plan->rows, err);
}

static bool add(void *matrix, const cm_measures *measures, cm_error *err)
{
    const cm_block *block = measures->block;
    const uint32_t width = (uint32_t)block->schema->activities.count;
    for (size_t first = 0; first < block->count; first += AT_ONCE) {
        const size_t count = CM_MIN(block->count - first, AT_ONCE);
        uint64_t cells[AT_ONCE];
        for (size_t i = 0; i < count; i++)
            cells[i] = (uint64_t)block->resources[first + i] * width + block->activities[first + i];
        if (!cm_matrix_add(matrix, cells, measures->work ? measures->work + first : NULL, count, err))
            return false;
    }
    return true;
}

typedef struct {
    cm_table *table;
    const cm_answer *answer;
    uint64_t width;
} row_list;

static bool list_row(void *context, const cm_matrix_entry *entry, cm_error *err)
{
    const row_list *list = context;
    const cm_resource_activity row = {entry->sum, list->answer->resource_ids[entry->cell / list->width],
                                      list->answer->activity_ids[entry->cell % list->width], entry->count};
    return row.resource == CM_NO_ID || cm_table_append_record(list->table, &row, sizeof row, err);
}

static bool finish(void *matrix, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    row_list list = {cm_answer_add_table(answer, &form, err), answer, plan->schema->activities.count};
    answer->totals.resource_activities = &list.table->rows;
    return cm_matrix_finish(matrix, (cm_matrix_sink){list_row, &list}, err) &&
           cm_table_collect(list.table, plan->space.team, err);
}

const cm_analysis cm_analysis_resource_activities = {
    .tables = {"resource-activities"},
    .needs = {&cm_analysis_activities, &cm_analysis_resources},
    .measures = CM_MEASURE_WORK,
    .reserve = reserve,
    .size = sizeof(cm_matrix),
    .open = open_matrix,
    .add = add,
    .finish = finish,
    .close = cm_matrix_free,
};
