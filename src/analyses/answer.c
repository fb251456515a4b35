#include "analyses/answer.h"

#include <assert.h>
#include <stdlib.h>

#include "base/json.h"

/* Only a few tables are ever long. */
#define TABLES_IN_MEMORY 6

cm_table *cm_answer_add_table(cm_answer *answer, const cm_table_form *form, cm_error *err)
{
    assert(answer->table_count < CM_MOST_TABLES);
    cm_table *table = &answer->tables[answer->table_count++];
    const cm_spool rows = cm_spool_new(answer->space.scratch, answer->space.memory / TABLES_IN_MEMORY);
    cm_table_init(table, form, &answer->totals, rows, err);
    table->options = answer->findings.options;
    return table;
}

bool cm_answer_add_section(cm_answer *answer, const char *name, json_t *section, cm_error *err)
{
    return json_object_set_new(answer->sections, name, section) == 0 || cm_fail_memory(err);
}

cm_table *cm_answer_table(cm_answer *answer, const char *name)
{
    for (cm_table *table = answer->tables; table < answer->tables + answer->table_count; table++)
        if (strcmp(table->form.name, name) == 0)
            return table;
    return NULL;
}

void cm_answer_list_types(const cm_answer *answer, json_t *tables)
{
    static const char *const names[] = {
        [CM_FIELD_TEXT] = "text",       [CM_FIELD_ACTIVITY] = "text",    [CM_FIELD_RESOURCE] = "text",
        [CM_FIELD_VARIANT] = "variant", [CM_FIELD_COUNT] = "count",      [CM_FIELD_SECONDS] = "seconds",
        [CM_FIELD_TIME] = "time",       [CM_FIELD_FRACTION] = "fraction"};
    for (const cm_table *table = answer->tables; table < answer->tables + answer->table_count; table++) {
        json_t *columns = json_array();
        for (const cm_field *field = table->form.fields; field < table->form.fields + table->form.field_count;
             field++)
            json_array_append_new(columns,
                                  json_pack("[os]", cm_json_string(field->name), names[field->type]));
        json_object_set_new(tables, table->form.name, columns);
    }
}

void cm_answer_free(cm_answer *answer)
{
    while (answer->table_count)
        cm_table_free(&answer->tables[--answer->table_count]);
    cm_spool_free(&answer->memberships);
    cm_totals_free(&answer->totals);
    json_decref(answer->findings.settings);
    json_decref(answer->sections);
    cm_buffer_free(&answer->headlines);
    free(answer->activity_ids);
    free(answer->resource_ids);
    *answer = (cm_answer){0};
}
