#include "report/group_section.h"

#include "analyses/groups.h"
#include "base/json.h"
#include "base/number.h"
#include "report/json.h"
#include "report/report.h"
#include "report/strongest.h"

#define GROUPS 1000

/* Returns the number of all. */
static uint64_t find_largest(const cm_spool *groups, cm_strongest *largest, cm_error *err)
{
    cm_spool_reader reader = {.spool = groups};
    uint64_t index = 0;
    for (cm_pair pair; cm_pair_next(&reader, &pair, err); index++)
        cm_strongest_offer(largest, cm_group_totals_of(pair).cases, index);
    cm_spool_reader_free(&reader);
    cm_strongest_sort_by_key(largest);
    return index;
}

static json_t *group_json(cm_pair pair)
{
    cm_group_totals group = cm_group_totals_of(pair);
    const cm_json_member members[] = {
        {"value", cm_page_name_value(pair.key)},
        {"cases", cm_json_count(group.cases)},
        {"events", cm_json_count(group.events)},
        {"mean_s", cm_json_seconds(cm_mean(group.durations.total, group.cases))},
        {"median_s", cm_json_seconds((uint64_t)group.durations.median)},
        {"p95_s", cm_json_seconds((uint64_t)group.durations.p95)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

bool cm_report_add_groups(json_t *sections, const char *column, const cm_spool *groups, cm_error *err)
{
    cm_weighted items[GROUPS];
    cm_strongest largest = {.items = items, .limit = GROUPS};
    uint64_t count = find_largest(groups, &largest, err);
    json_t *rows = json_array();
    cm_spool_reader reader = {.spool = groups};
    cm_pair pair;
    for (uint64_t index = 0, shown = 0; shown < largest.count && cm_pair_next(&reader, &pair, err); index++) {
        if (index == items[shown].key) {
            cm_json_append(&rows, group_json(pair));
            shown++;
        }
    }
    cm_spool_reader_free(&reader);
    const cm_json_member members[] = {{"column", cm_page_name_value(cm_text_of(column))},
                                      {"rows", rows},
                                      {"omitted", cm_json_count(count - largest.count)}};
    return cm_report_add_section(sections, "groups", cm_json_object(members, CM_COUNT_OF(members)), err) &&
           cm_ok(err);
}
