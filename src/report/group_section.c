#include "report/group_section.h"

#include <stdlib.h>

#include "analyses/groups.h"
#include "base/number.h"
#include "base/page_name.h"
#include "base/strongest.h"

#define LARGE_GROUPS 1000
#define SLOW_GROUPS 100
#define MOST_GROUPS (LARGE_GROUPS + 2 * SLOW_GROUPS)
#define FULL_COLUMNS 8 /* more of them share the room */

/* The groups of one --by that go into the page. */
typedef struct {
    cm_weighted picks[MOST_GROUPS], items[MOST_GROUPS];
    cm_strongest largest, slowest, costliest, chosen;
    uint64_t count, read;
    json_t *rows;
} choice;

/* The milliseconds by which a group's cases together take longer than as many usual ones. */
static uint64_t excess_of(cm_group_totals group, cm_sum usual)
{
    cm_sum expected = usual * group.cases;
    return (uint64_t)CM_MIN((CM_MAX(group.durations.total, expected) - expected) / 1000, UINT64_MAX);
}

static void begin_choice(choice *own, size_t columns)
{
    const size_t parts = (columns + FULL_COLUMNS - 1) / FULL_COLUMNS;
    own->largest = (cm_strongest){.items = own->picks, .limit = LARGE_GROUPS / parts};
    own->slowest = (cm_strongest){.items = own->picks + LARGE_GROUPS, .limit = SLOW_GROUPS / parts};
    own->costliest = (cm_strongest){.items = own->slowest.items + SLOW_GROUPS, .limit = SLOW_GROUPS / parts};
    own->chosen = (cm_strongest){.items = own->items, .limit = MOST_GROUPS};
    own->rows = json_array();
}

/* Picks the largest, the slowest, and those that lose the most time, since the slowest may all be single
 * cases. With an outcome, the last are those that have it most often. */
static void choose_groups(const cm_table *groups, choice *choices, cm_error *err)
{
    const cm_sum usual = groups->totals->case_duration.total / groups->totals->cases;
    cm_spool_reader reader = {.spool = &groups->rows};
    for (cm_group group; cm_group_next(&reader, &group, err);) {
        const cm_group_totals totals = group.totals;
        choice *own = &choices[totals.grouping];
        cm_strongest_offer(&own->largest, totals.cases, own->count);
        cm_strongest_offer(&own->slowest, (uint64_t)(totals.durations.total / totals.cases), own->count);
        cm_strongest_offer(&own->costliest,
                           groups->options->outcome ? totals.outcomes : excess_of(totals, usual),
                           own->count++);
    }
    cm_spool_reader_free(&reader);
    for (choice *own = choices; own < choices + groups->options->grouping_count; own++) {
        for (size_t i = 0; i < MOST_GROUPS; i++)
            own->picks[i].weight = own->picks[i].weight > 0; /* so that their sums cannot overflow */
        cm_strongest_offer_sums(&own->chosen, own->picks, MOST_GROUPS);
        cm_strongest_sort_by_key(&own->chosen);
    }
}

static json_t *group_json(const cm_group *group)
{
    const cm_group_totals *totals = &group->totals;
    const cm_json_member members[] = {
        {"value", cm_page_name_value(group->value)},
        {"cases", cm_json_count(totals->cases)},
        {"events", cm_json_count(totals->events)},
        {"mean_s", cm_json_seconds(cm_mean(totals->durations.total, totals->cases))},
        {"median_s", cm_json_seconds((uint64_t)totals->durations.median)},
        {"p95_s", cm_json_seconds((uint64_t)totals->durations.p95)},
        {"outcome_cases", cm_json_count(totals->outcomes)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static void list_chosen(const cm_table *groups, choice *choices, cm_error *err)
{
    cm_spool_reader reader = {.spool = &groups->rows};
    for (cm_group group; cm_group_next(&reader, &group, err);) {
        choice *own = &choices[group.totals.grouping];
        const size_t listed = json_array_size(own->rows);
        if (listed < own->chosen.count && own->read++ == own->items[listed].key)
            cm_json_append(&own->rows, group_json(&group));
    }
    cm_spool_reader_free(&reader);
}

bool cm_report_add_groups(json_t *sections, const cm_table *groups, cm_error *err)
{
    const cm_options *options = groups->options;
    choice *choices = groups->all_rows ? cm_allocate(options->grouping_count, sizeof *choices, err) : NULL;
    if (!choices)
        return cm_ok(err);
    for (size_t i = 0; i < options->grouping_count; i++)
        begin_choice(&choices[i], options->grouping_count);
    choose_groups(groups, choices, err);
    list_chosen(groups, choices, err);
    for (size_t i = 0; i < options->grouping_count; i++) {
        const cm_grouping_option *asked = &options->groupings[i];
        const cm_json_member members[] = {
            {"column", cm_page_name_value(cm_text_of(asked->column))},
            {"banded", json_boolean(asked->bands.written)},
            {"rows", choices[i].rows},
            {"omitted", cm_json_count(choices[i].count - choices[i].chosen.count)}};
        json_t *more = cm_json_object(members, CM_COUNT_OF(members));
        if (json_object_update(json_array_get(json_object_get(sections, "groups"), i), more) != 0)
            cm_fail_memory(err);
        json_decref(more);
    }
    free(choices);
    return cm_ok(err);
}
