#include "commands/check/breakdown.h"

#include <stdlib.h>

#include "analyses/memberships.h"
#include "exchange/collect.h"
#include "exchange/sort.h"

#define NOT_ALIGNED UINT64_MAX

/* Columns of the tables as their analyses leave them. */
enum { CASE_EVENTS = 1, CASE_VARIANT = 5, PERIOD_STARTED = 1 };

typedef struct {
    uint64_t shortest_run;
    uint64_t of_variant[];
} costs;

typedef struct {
    uint64_t fitting, unaligned, cost, worst_cost;
} sums;

/* Collective. NULL on failure. */
static costs *share_costs(const cm_team *team, const cm_conformance *result, cm_error *err)
{
    uint64_t count = team->rank == 0 ? result->log->variant_count : 0;
    cm_team_broadcast(team, &count, sizeof count);
    const size_t size = sizeof(costs) + count * sizeof(uint64_t);
    costs *all = cm_allocate(1, size, err);
    if (!cm_team_agree(team, err)) {
        free(all);
        return NULL;
    }
    if (team->rank == 0) {
        all->shortest_run = result->survey.shortest_run;
        for (size_t v = 0; v < count; v++)
            all->of_variant[v] =
                cm_verdict_of(result, v).aligned ? cm_verdict_of(result, v).cost : NOT_ALIGNED;
    }
    cm_team_broadcast(team, all, size);
    return all;
}

static sums sums_of(const costs *all, cm_member member)
{
    const uint64_t cost = all->of_variant[member.variant - 1];
    return cost == NOT_ALIGNED ? (sums){.unaligned = 1}
                               : (sums){cost == 0, 0, cost, member.events + all->shortest_run};
}

static void add_to(sums *to, sums more)
{
    *to = (sums){to->fitting + more.fitting, to->unaligned + more.unaligned, to->cost + more.cost,
                 to->worst_cost + more.worst_cost};
}

static cm_value fitness_of(sums own)
{
    return own.worst_cost ? CM_VALUE(fraction, cm_share_left(own.cost, own.worst_cost)) : CM_NO_VALUE;
}

static bool fill_case(cm_table_cursor *cursor, cm_value *values, cm_error *err)
{
    (void)err;
    const sums own = sums_of(cursor->table->extension.data,
                             (cm_member){cursor->row[CASE_VARIANT].count, cursor->row[CASE_EVENTS].count});
    values[0] = own.unaligned ? CM_NO_VALUE : CM_VALUE(count, own.cost);
    values[1] = fitness_of(own);
    return true;
}

static bool fill_sums(cm_table_cursor *cursor, bool has_cases, cm_value *values, cm_error *err)
{
    sums own = {0};
    if (has_cases && !cm_spool_next(&cursor->further, &own, sizeof own, err))
        return cm_fail(err, "the table %s has more rows than verdicts", cursor->table->form.name);
    values[0] = CM_VALUE(count, own.fitting);
    values[1] = fitness_of(own);
    values[2] = CM_VALUE(count, own.unaligned);
    return true;
}

static bool fill_group(cm_table_cursor *cursor, cm_value *values, cm_error *err)
{
    return fill_sums(cursor, true, values, err);
}

static bool fill_period(cm_table_cursor *cursor, cm_value *values, cm_error *err)
{
    return fill_sums(cursor, cursor->row[PERIOD_STARTED].count > 0, values, err);
}

/* Sums by key, for as long as they fit in memory. */
typedef struct {
    cm_dictionary keys;
    sums *items;
    size_t capacity;
} partial_sums;

static void pass_on(partial_sums *part, cm_sort *sort, cm_error *err)
{
    for (size_t id = 0; id < part->keys.count && cm_ok(err); id++)
        cm_sort_add(
            sort,
            (cm_pair){cm_dictionary_text(&part->keys, id), {(const char *)&part->items[id], sizeof(sums)}},
            err);
    cm_dictionary_free(&part->keys);
}

static void sum_own_cases(const cm_spool *memberships, const costs *all, cm_sort *sort, cm_error *err)
{
    partial_sums part = {0};
    cm_spool_reader reader = {.spool = memberships};
    for (cm_pair pair; cm_ok(err) && cm_pair_next(&reader, &pair, err);) {
        const size_t known = part.keys.count, id = cm_dictionary_add(&part.keys, pair.key, err);
        if (id == CM_NO_ID || !CM_RESERVE(part.items, part.capacity, id + 1, err))
            break;
        if (id == known)
            part.items[id] = (sums){0};
        cm_member member;
        memcpy(&member, pair.value.bytes, sizeof member);
        add_to(&part.items[id], sums_of(all, member));
        if (cm_dictionary_size(&part.keys) + part.keys.count * sizeof(sums) > sort->space.memory / 2)
            pass_on(&part, sort, err);
    }
    pass_on(&part, sort, err);
    cm_spool_reader_free(&reader);
    free(part.items);
}

/* Appends the sums of each of this rank's keys. */
static void merge_sums(cm_sort *sort, cm_spool *groups, cm_spool *periods, cm_error *err)
{
    cm_buffer key = {0};
    cm_pair pair;
    for (bool more = cm_sort_next(sort, &pair, err); more && cm_ok(err);) {
        sums total = {0}, part;
        key.length = 0;
        if (!cm_buffer_append(&key, pair.key.bytes, pair.key.length, err))
            break;
        for (; more && cm_text_equal(pair.key, cm_buffer_text(&key)); more = cm_sort_next(sort, &pair, err)) {
            memcpy(&part, pair.value.bytes, sizeof part);
            add_to(&total, part);
        }
        if (!cm_spool_append((uint8_t)key.bytes[0] == CM_PERIOD_KEY ? periods : groups, &total, sizeof total,
                             err))
            break;
    }
    cm_buffer_free(&key);
}

/* Takes over the extension. `table` may be NULL. Rank 0 has collected its rows and their sums, and so all
 * become its own. */
static void extend_by_sums(const cm_team *team, cm_table *table, cm_table_extension extension, cm_error *err)
{
    static const cm_field fields[] = {{"fitting_cases", CM_FIELD_COUNT, false},
                                      {"fitness", CM_FIELD_FRACTION, false},
                                      {"unaligned_cases", CM_FIELD_COUNT, false}};
    if (!table) {
        cm_spool_free(&extension.records);
        return;
    }
    table->own_rows = team->rank == 0 ? table->all_rows : 0;
    cm_table_extend(table, fields, CM_COUNT_OF(fields), extension, err);
}

/* Collective. */
static bool extend_groups_and_periods(cm_workspace space, const costs *all, cm_answer *answer, cm_error *err)
{
    cm_table_extension groups = {fill_group, cm_spool_new(space.scratch, space.memory / 16), NULL};
    cm_table_extension periods = {fill_period, cm_spool_new(space.scratch, space.memory / 16), NULL};
    cm_sort sort = cm_sort_new(cm_workspace_part(space, 4));
    sum_own_cases(&answer->memberships, all, &sort, err);
    if (cm_sort_finish(&sort, err))
        merge_sums(&sort, &groups.records, &periods.records, err);
    cm_sort_free(&sort);
    if (cm_collect(space.team, &groups.records, err))
        cm_collect(space.team, &periods.records, err);
    extend_by_sums(space.team, cm_answer_table(answer, "groups"), groups, err);
    extend_by_sums(space.team, cm_answer_table(answer, "periods"), periods, err);
    return cm_team_agree(space.team, err);
}

bool cm_break_down_verdicts(cm_workspace space, const cm_conformance *result, cm_answer *answer,
                            cm_error *err)
{
    static const cm_field fields[] = {{"cost", CM_FIELD_COUNT, false}, {"fitness", CM_FIELD_FRACTION, false}};
    cm_table *cases = cm_answer_table(answer, "cases");
    const bool has_sums = cm_answer_table(answer, "groups") || cm_answer_table(answer, "periods");
    if (!cases && !has_sums)
        return true;
    costs *all = share_costs(space.team, result, err);
    if (all && (!has_sums || extend_groups_and_periods(space, all, answer, err)) && cases)
        cm_table_extend(cases, fields, CM_COUNT_OF(fields),
                        (cm_table_extension){.fill = fill_case, .data = all}, err);
    else
        free(all);
    return cm_team_agree(space.team, err);
}
