#include "report/group_section.h"

#include "analyses/groups.h"
#include "base/json.h"
#include "base/number.h"
#include "report/json.h"
#include "report/report.h"
#include "report/strongest.h"

#define LARGE_GROUPS 1000
#define SLOW_GROUPS 100
#define MOST_GROUPS (LARGE_GROUPS + 2 * SLOW_GROUPS)

static cm_sum mean_of_all(const cm_spool *groups, cm_error *err)
{
    cm_spool_reader reader = {.spool = groups};
    cm_sum total = 0;
    uint64_t cases = 0;
    for (cm_pair pair; cm_pair_next(&reader, &pair, err);) {
        cm_group_totals group = cm_group_totals_of(pair);
        total += group.durations.total;
        cases += group.cases;
    }
    cm_spool_reader_free(&reader);
    return cases ? total / cases : 0;
}

/* The milliseconds by which a group's cases together take longer than as many usual ones. */
static uint64_t excess_of(cm_group_totals group, cm_sum usual)
{
    cm_sum expected = usual * group.cases;
    return (uint64_t)CM_MIN((CM_MAX(group.durations.total, expected) - expected) / 1000, UINT64_MAX);
}

/* Picks the largest, the slowest, and those that lose the most time, since the slowest may all be single
 * cases. Returns the number of all. */
static uint64_t choose_groups(const cm_spool *groups, cm_strongest *chosen, cm_error *err)
{
    cm_weighted picks[MOST_GROUPS] = {0};
    cm_strongest largest = {.items = picks, .limit = LARGE_GROUPS};
    cm_strongest slowest = {.items = largest.items + largest.limit, .limit = SLOW_GROUPS};
    cm_strongest costliest = {.items = slowest.items + slowest.limit, .limit = SLOW_GROUPS};
    cm_sum usual = mean_of_all(groups, err);
    cm_spool_reader reader = {.spool = groups};
    uint64_t index = 0;
    for (cm_pair pair; cm_pair_next(&reader, &pair, err); index++) {
        cm_group_totals group = cm_group_totals_of(pair);
        cm_strongest_offer(&largest, group.cases, index);
        cm_strongest_offer(&slowest, (uint64_t)(group.durations.total / group.cases), index);
        cm_strongest_offer(&costliest, excess_of(group, usual), index);
    }
    cm_spool_reader_free(&reader);
    for (size_t i = 0; i < MOST_GROUPS; i++)
        picks[i].weight = picks[i].weight > 0; /* so that their sums cannot overflow */
    cm_strongest_offer_sums(chosen, picks, MOST_GROUPS);
    cm_strongest_sort_by_key(chosen);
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
    cm_weighted items[MOST_GROUPS];
    cm_strongest chosen = {.items = items, .limit = MOST_GROUPS};
    uint64_t count = choose_groups(groups, &chosen, err);
    json_t *rows = json_array();
    cm_spool_reader reader = {.spool = groups};
    cm_pair pair;
    for (uint64_t index = 0, shown = 0; shown < chosen.count && cm_pair_next(&reader, &pair, err); index++) {
        if (index == items[shown].key) {
            cm_json_append(&rows, group_json(pair));
            shown++;
        }
    }
    cm_spool_reader_free(&reader);
    const cm_json_member members[] = {{"column", cm_page_name_value(cm_text_of(column))},
                                      {"rows", rows},
                                      {"omitted", cm_json_count(count - chosen.count)}};
    return cm_report_add_section(sections, "groups", cm_json_object(members, CM_COUNT_OF(members)), err) &&
           cm_ok(err);
}
