#include "load/renames.h"

#include "base/notify.h"
#include "base/number.h"
#include "base/varint.h"
#include "join/table.h"
#include "log/hint.h"

#define MOST_NOTICES 5
/* Names may take this much under any budget, as the log's own do. */
#define LEAST_MEMORY (8 * CM_MIB)

static bool find_columns(cm_join_table *table, cm_error *err)
{
    uint32_t to;
    cm_error absent = {0};
    table->keys.count = 1;
    if (!cm_column_find(&table->header, "from", "", "", &table->keys.columns[0], &absent) ||
        !cm_column_find(&table->header, "to", "", "", &to, &absent))
        return cm_fail(err, "%s needs the header from,to for --rename, but its first line starts with %s",
                       cm_join_table_path(table), cm_show(cm_header_name(&table->header, 0)).text);
    table->kept[to] = true;
    return true;
}

bool cm_renames_load(cm_lookup *renames, cm_workspace space, const cm_options *options, cm_error *err)
{
    if (!options->rename)
        return true;
    char from[] = "from", to[] = "to", *names[] = {from, to};
    cm_join_table table;
    space.memory = CM_MAX(space.memory, LEAST_MEMORY);
    cm_lookup_init(renames, space, err);
    bool loaded =
        cm_join_table_open(&table, space, options, "--rename", options->rename, &(cm_words){0},
                           &(cm_words){names, 2}, err) &&
        find_columns(&table, err) && cm_join_table_load(&table, renames, (cm_round_watcher){0}, err) &&
        cm_lookup_settle(renames, CM_JOIN_BROADCAST, 0, err) && cm_join_table_check(&table, renames, err);
    cm_join_table_free(&table);
    return loaded && (!cm_lookup_needs_asking(renames) ||
                      cm_fail(err, "every rank holds all of %s, which is too large for that; raise --memory",
                              options->rename));
}

/* An empty new name leaves the old one. */
static cm_text rename_activity(void *renames, cm_text name)
{
    cm_text value;
    cm_index_find(&((cm_lookup *)renames)->index, &name, 1, &value);
    cm_text new_name = value.bytes ? cm_counted_take(&value.bytes) : value;
    return new_name.length ? new_name : name;
}

cm_renamer cm_renames_renamer(cm_lookup *renames)
{
    return renames->index.count ? (cm_renamer){rename_activity, renames} : (cm_renamer){0};
}

bool cm_renames_remark(const cm_lookup *renames, const cm_dictionary *activities, const cm_observer *observer,
                       cm_error *err)
{
    if (renames->index.count == 0)
        return true;
    cm_numbering known;
    cm_pair rows[CM_INDEX_BATCH];
    cm_text rest = cm_index_pairs(&renames->index);
    uint64_t unused = 0;
    cm_numbering_init(&known, activities, (cm_renamer){0}, err);
    for (size_t count; cm_ok(err) && (count = cm_pairs_take(&rest, rows));)
        for (size_t i = 0; i < count; i++)
            if (cm_dictionary_find(activities, rows[i].key) == CM_NO_ID && unused++ < MOST_NOTICES)
                cm_notify(observer, "--rename: the log has no activity %s%s", cm_show(rows[i].key).text,
                          cm_hint_at(rows[i].key, &known).text);
    if (unused > MOST_NOTICES)
        cm_notify(observer, "--rename: nor has it %s more of the table's names",
                  cm_show_count(unused - MOST_NOTICES).text);
    cm_numbering_free(&known);
    return cm_ok(err);
}
