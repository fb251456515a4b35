#include "report/fitness_section.h"

#include <math.h>

#include "base/json.h"
#include "base/strongest.h"
#include "report/json.h"

#define SHOWN_GROUPS 500
#define SHOWN_PERIODS 4000

enum { GROUP_VALUE, GROUP_CASES, GROUP_COLUMN = 6 };

static json_t *group_json(const cm_table_cursor *cursor)
{
    const cm_value *row = cursor->row, *verdicts = row + cursor->table->read_fields;
    const cm_json_member members[] = {
        {"column", cm_page_name_value(row[GROUP_COLUMN].text)},
        {"value", cm_page_name_value(row[GROUP_VALUE].text)},
        {"cases", cm_json_count(row[GROUP_CASES].count)},
        {"fitting_cases", cm_json_count(verdicts[0].count)},
        {"fitness", cm_json_fraction(verdicts[1].is_empty ? NAN : verdicts[1].fraction)},
        {"unaligned_cases", cm_json_count(verdicts[2].count)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

/* The largest, in the table's order. */
static json_t *groups_json(const cm_table *table, cm_error *err)
{
    cm_weighted items[SHOWN_GROUPS];
    cm_strongest largest = {.items = items, .limit = SHOWN_GROUPS};
    cm_table_cursor cursor = cm_table_cursor_new(table, err);
    while (cm_table_next(&cursor, err))
        cm_strongest_offer(&largest, cursor.row[GROUP_CASES].count, cursor.index);
    cm_table_cursor_free(&cursor);
    cm_strongest_sort_by_key(&largest);

    json_t *rows = json_array();
    cursor = cm_table_cursor_new(table, err);
    for (size_t shown = 0; shown < largest.count && cm_table_next(&cursor, err);) {
        if (cursor.index == items[shown].key) {
            cm_json_append(&rows, group_json(&cursor));
            shown++;
        }
    }
    cm_table_cursor_free(&cursor);
    return json_pack("{so so}", "rows", rows, "omitted", cm_json_count(table->all_rows - largest.count));
}

bool cm_report_add_fitness(cm_answer *answer, cm_error *err)
{
    const cm_table *groups = cm_answer_table(answer, "groups"), *periods = cm_answer_table(answer, "periods");
    return (!groups || cm_answer_add_section(answer, "groupFitness", groups_json(groups, err), err)) &&
           (!periods || cm_answer_add_section(answer, "periodFitness",
                                              cm_table_tail_json(periods, SHOWN_PERIODS, err), err));
}
