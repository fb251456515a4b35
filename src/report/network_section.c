#include "report/network_section.h"

#include "base/json.h"
#include "base/strongest.h"
#include "report/json.h"
#include "report/report.h"

#define LINKS 200

enum { SOURCE, TARGET, COUNT, VALUE };

static void find_strongest(const cm_table *table, cm_strongest *strongest, cm_error *err)
{
    cm_table_cursor cursor = cm_table_cursor_new(table, err);
    /* The bits of positive doubles are in the order of their values. */
    while (cm_table_next(&cursor, err))
        cm_strongest_offer(strongest,
                           cursor.row[VALUE].fraction > 0 ? cm_load64(&cursor.row[VALUE].fraction) : 0,
                           cursor.index);
    cm_table_cursor_free(&cursor);
    cm_strongest_sort_by_key(strongest);
}

static json_t *link_json(const cm_text *names, const cm_value *link)
{
    return json_pack("{sI sI s[oo] so sf}", "source", (json_int_t)link[SOURCE].id, "target",
                     (json_int_t)link[TARGET].id, "names", cm_page_name_value(names[link[SOURCE].id]),
                     cm_page_name_value(names[link[TARGET].id]), "count", cm_json_count(link[COUNT].count),
                     "value", link[VALUE].fraction);
}

bool cm_report_add_network(json_t *sections, const char *name, const cm_table *table, cm_error *err)
{
    cm_weighted items[LINKS];
    cm_strongest strongest = {.items = items, .limit = LINKS};
    find_strongest(table, &strongest, err);
    json_t *rows = json_array();
    cm_table_cursor cursor = cm_table_cursor_new(table, err);
    for (size_t shown = 0; shown < strongest.count && cm_table_next(&cursor, err);)
        if (cursor.index == items[shown].key) {
            cm_json_append(&rows, link_json(table->totals->resources.names, cursor.row));
            shown++;
        }
    cm_table_cursor_free(&cursor);
    return cm_report_add_section(sections, name,
                                 json_pack("{so so}", "rows", rows, "omitted",
                                           cm_json_count(table->all_rows - strongest.count)),
                                 err) &&
           cm_ok(err);
}
