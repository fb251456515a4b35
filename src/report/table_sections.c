#include "report/table_sections.h"

#include "report/group_section.h"
#include "report/network_section.h"
#include "report/report.h"

static const struct {
    const char *table, *section;
} networks[] = {{"working-together", "together"},
                {"subcontracting", "subcontracting"},
                {"similar-activities", "similar"}};

bool cm_report_add_tables(cm_answer *answer, cm_error *err)
{
    const cm_table *table = cm_answer_table(answer, "groups");
    if (table)
        cm_report_add_groups(answer->sections, table, err);
    for (size_t i = 0; i < CM_COUNT_OF(networks) && cm_ok(err); i++)
        if ((table = cm_answer_table(answer, networks[i].table)))
            cm_report_add_network(answer->sections, networks[i].section, table, err);
    for (table = answer->tables; table < answer->tables + answer->table_count && cm_ok(err); table++)
        if (table->form.shown_rows)
            cm_report_add_section(answer->sections, table->form.name,
                                  cm_table_json(table, table->form.shown_rows, err), err);
    return cm_ok(err);
}
