#include "load/intake/dictionaries.h"

#include <stdlib.h>

#include "base/number.h"
#include "log/schema.h"
#include "log/transition.h"

#define BYTES_PER_NAME 160 /* beside its own: its place in the dictionary, the numbering and the counts */
#define COLUMN_BYTES (8 * CM_MIB) /* for the dictionaries of all further columns */

static const struct {
    size_t most;
    const char *plural, *option;
} roles[CM_ROLE_DICTIONARIES] = {
    [CM_TRANSITIONS] = {CM_MOST_TRANSITIONS, "lifecycle transitions", "lifecycle-column"},
    [CM_ACTIVITIES] = {CM_MOST_ACTIVITIES, "activities", "activity"},
    [CM_RESOURCES] = {CM_MOST_RESOURCES, "resources", "resource"},
};

/* The empty resource does not count. */
static size_t most_entries(size_t role)
{
    return roles[role].most + (role == CM_RESOURCES);
}

bool cm_dictionaries_init(cm_dictionaries *all, size_t columns, cm_error *err)
{
    columns = CM_MIN(columns, CM_MOST_CODED_COLUMNS);
    *all = (cm_dictionaries){.items = cm_allocate(CM_ROLE_DICTIONARIES + columns, sizeof *all->items, err)};
    if (!all->items)
        return false;
    for (; all->count < CM_ROLE_DICTIONARIES; all->count++)
        all->items[all->count] = (cm_names){.most = most_entries(all->count) + 1, .most_bytes = SIZE_MAX};
    for (size_t column = 0; column < columns && cm_ok(err); column++) {
        cm_names *names = &all->items[all->count++];
        const size_t bytes = COLUMN_BYTES / columns;
        *names = (cm_names){.most = CM_MIN(bytes / BYTES_PER_NAME, CM_CELL_PLAIN),
                            .most_bytes = bytes / 4,
                            .shared = CM_FIRST_VALUE_CODE};
        cm_column_dictionary_init(&names->dictionary, err);
    }
    all->items[CM_RESOURCES].shared = 1;
    return cm_dictionary_add(&all->items[CM_RESOURCES].dictionary, cm_empty_cell(), err) == CM_NO_RESOURCE &&
           cm_ok(err);
}

void cm_dictionaries_free(cm_dictionaries *all)
{
    while (all->count)
        cm_names_free(&all->items[--all->count]);
    free(all->items);
    all->items = NULL;
}

bool cm_dictionaries_check(const cm_dictionaries *all, cm_error *err)
{
    for (size_t role = 0; role < CM_ROLE_DICTIONARIES; role++)
        if (all->items[role].dictionary.count > most_entries(role))
            return cm_fail(err,
                           "the log has more than %s different %s; check that --%s names the right column",
                           cm_show_count(roles[role].most).text, roles[role].plural, roles[role].option);
    return true;
}

size_t cm_dictionaries_size(const cm_dictionaries *all)
{
    size_t size = 0;
    for (const cm_names *names = all->items; names < all->items + CM_ROLE_DICTIONARIES; names++)
        size += names->dictionary.bytes.length + names->dictionary.count * BYTES_PER_NAME;
    return size;
}

/* What became of the ids from `first` on. */
typedef struct {
    size_t first;
    uint32_t *ids;
} renumbering;

static uint32_t renumbered(renumbering by, uint32_t id)
{
    return id < by.first ? id : by.ids[id - by.first];
}

static void renumber(const renumbering *by, const cm_record_layout *layout, cm_text lane)
{
    for (char *record = (char *)lane.bytes; record < lane.bytes + lane.length;
         record += cm_record_size(layout, record)) {
        cm_record_rename(record, renumbered(by[CM_ACTIVITIES], cm_record_activity(record)),
                         renumbered(by[CM_RESOURCES], cm_record_resource(record)));
        if (layout->lifecycle)
            cm_record_set_transition(layout, record,
                                     renumbered(by[CM_TRANSITIONS], cm_record_transition(layout, record)));
    }
}

/* The ranks together may have found more values than one may keep. */
static bool share_column(cm_names *names, const cm_team *team, cm_error *err)
{
    uint32_t *new_ids = NULL;
    const size_t known = names->shared;
    const bool shared = cm_names_share(names, team, &new_ids, err);
    free(new_ids);
    names->shared = CM_MIN(names->shared, names->most);
    while (names->shared > known && names->dictionary.ends[names->shared - 2] >= names->most_bytes)
        names->shared--;
    cm_names_forget(names);
    return shared;
}

bool cm_dictionaries_share(cm_dictionaries *all, size_t count, const cm_team *team,
                           const cm_record_layout *layout, cm_outbox *outbox, cm_error *err)
{
    int64_t news[CM_ROLE_DICTIONARIES + CM_MOST_CODED_COLUMNS] = {0};
    for (size_t i = 0; i < count; i++)
        news[i] = cm_names_have_news(&all->items[i]);
    cm_team_most(team, news, count);

    renumbering by[CM_ROLE_DICTIONARIES] = {0};
    bool shared = true, moved = false;
    for (size_t role = 0; role < CM_ROLE_DICTIONARIES; role++) {
        by[role].first = all->items[role].shared;
        moved |= cm_names_have_news(&all->items[role]) && team->rank > 0;
        shared = shared && (!news[role] || cm_names_share(&all->items[role], team, &by[role].ids, err));
    }
    shared = shared && cm_dictionaries_check(all, err);
    for (size_t rank = 0; shared && moved && rank < outbox->count; rank++)
        renumber(by, layout, cm_outbox_lane(outbox, rank));
    for (size_t role = 0; role < CM_ROLE_DICTIONARIES; role++)
        free(by[role].ids);
    for (size_t i = CM_ROLE_DICTIONARIES; shared && i < count; i++)
        shared = !news[i] || share_column(&all->items[i], team, err);
    return shared;
}
