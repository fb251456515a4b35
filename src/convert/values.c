#include "convert/values.h"

#include <stdlib.h>

#include "base/hash.h"
#include "exchange/collect.h"
#include "log/exported.h"

/* Every rank holds the values of all columns, in writing and in reading. */
#define ALL_VALUES (96 * CM_KIB)
#define ALL_BYTES (3 * CM_MIB)
#define LONGEST_VALUE 256
#define BITS_PER_VALUE 8

/* Beside the empty one. */
static size_t most_values(const cm_schema *schema)
{
    return CM_MIN(ALL_VALUES / schema->column_count, CM_STORE_MOST_VALUES - 1);
}

static void give_up(cm_values *values)
{
    cm_values_free(values);
    values->are_many = true;
}

static void check_limits(cm_values *values, const cm_schema *schema)
{
    if (values->distinct.count > most_values(schema) ||
        values->distinct.bytes.length > ALL_BYTES / schema->column_count)
        give_up(values);
}

static bool make_room_for_codes(cm_values *values, const cm_column *column, cm_error *err)
{
    return values->by_code ||
           (values->by_code = cm_allocate(column->value_count, sizeof *values->by_code, err));
}

bool cm_values_add(cm_values *values, const cm_schema *schema, cm_cell cell, cm_error *err)
{
    const cm_text text = cm_schema_cell(schema, cell);
    if (text.length > LONGEST_VALUE) {
        give_up(values);
        return true;
    }
    if (cm_dictionary_add(&values->distinct, text, err) == CM_NO_ID ||
        !make_room_for_codes(values, &schema->columns[cell.column], err))
        return false;
    if (cell.code < CM_CELL_PLAIN)
        values->by_code[cell.code] = true;
    check_limits(values, schema);
    return true;
}

/* Each of many ranks may have few values, and all together millions. So each value first sets a bit by its
 * hash: there are no fewer values than such bits. */
static bool are_surely_many(const cm_values *values, size_t most, const cm_team *team)
{
    uint64_t words[CM_STORE_MOST_VALUES * BITS_PER_VALUE / 64 + 1];
    const size_t count = most * BITS_PER_VALUE / 64 + 1;
    memset(words, values->are_many ? 0xff : 0, count * sizeof *words);
    for (size_t id = 0; id < values->distinct.count; id++) {
        const size_t bit = cm_hash(cm_dictionary_text(&values->distinct, id)) % (64 * count);
        words[bit / 64] |= UINT64_C(1) << bit % 64;
    }
    cm_team_unite(team, words, count);
    size_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits += (size_t)__builtin_popcountll(words[i]);
    return bits > most;
}

static void number_values(cm_values *values, const cm_column *column, cm_error *err)
{
    if (cm_dictionary_add(&values->distinct, (cm_text){"", 0}, err) == CM_NO_ID ||
        !make_room_for_codes(values, column, err) ||
        !cm_numbering_init(&values->sorted, &values->distinct, (cm_renamer){0}, err))
        return;
    for (size_t code = 0; code < column->value_count; code++) {
        const uint32_t id = cm_dictionary_find(&values->distinct, column->values[code]);
        values->by_code[code] = id == CM_NO_ID ? 0 : values->sorted.ids[id];
    }
}

bool cm_values_merge(cm_values *values, const cm_schema *schema, uint32_t column, const cm_team *team,
                     cm_error *err)
{
    uint32_t *new_ids = NULL;
    if (are_surely_many(values, most_values(schema), team))
        give_up(values);
    else if (cm_collect_names(team, &values->distinct, 0, &new_ids, err))
        check_limits(values, schema);
    free(new_ids);
    if (!values->are_many && cm_ok(err))
        number_values(values, &schema->columns[column], err);
    return cm_team_agree(team, err);
}

void cm_values_free(cm_values *values)
{
    cm_dictionary_free(&values->distinct);
    cm_numbering_free(&values->sorted);
    free(values->by_code);
    *values = (cm_values){0};
}
