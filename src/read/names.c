#include "read/names.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "exchange/collect.h"

/* So few hints are taken that two names rarely compete for one. */
#define HINTS_PER_NAME 16
#define LEAST_HINTS ((size_t)1 << 12)
#define MOST_HINTS ((size_t)1 << 18)

static bool check_limit(const cm_names *names, cm_error *err)
{
    static const char *const plural[] = {"lifecycle transitions", "activities", "resources"};
    static const char *const option[] = {"lifecycle-column", "activity", "resource"};
    size_t limit = cm_name_limit(names->kind);
    return names->dictionary.count <= limit + (names->kind == CM_RESOURCES) ||
           cm_fail(err, "the log has more than %s different %s; check that --%s names the right column",
                   cm_show_count(limit).text, plural[names->kind], option[names->kind]);
}

static bool fit_hints(cm_names *names, cm_error *err)
{
    size_t count = cm_power_of_two_at_least(names->dictionary.count * HINTS_PER_NAME);
    count = CM_CLAMP(count, LEAST_HINTS, MOST_HINTS);
    if (count <= names->hint_count)
        return true;
    free(names->hints);
    names->hints = cm_allocate(count, sizeof *names->hints, err);
    names->hint_count = names->hints ? count : 0;
    return names->hints != NULL;
}

static bool bears(const cm_dictionary *dictionary, uint32_t id, cm_text name)
{
    return id < dictionary->count && cm_padded_equal(name, cm_dictionary_text(dictionary, id));
}

/* The hint beside a name's own keeps the name that it displaced. */
static uint32_t number_without_hint(cm_names *names, cm_text name, size_t hint, cm_error *err)
{
    if (bears(&names->dictionary, names->hints[hint ^ 1], name))
        return names->hints[hint ^ 1];
    if (!cm_padded_is_utf8(name))
        return CM_NO_ID;
    uint32_t id = cm_dictionary_add(&names->dictionary, name, err);
    if (id == CM_NO_ID || !check_limit(names, err))
        return CM_NO_ID;
    if (names->hints[hint])
        names->hints[hint ^ 1] = names->hints[hint];
    return names->hints[hint] = id;
}

bool cm_names_number(cm_names *names, const cm_text *cells, size_t count, uint64_t *restrict heads,
                     cm_error *err)
{
    if (!fit_hints(names, err))
        return false;
    const size_t mask = names->hint_count - 1;
    const unsigned shift = cm_name_shift(names->kind);
    for (size_t row = 0; row < count; row++) {
        size_t hint = cm_padded_hash(cells[row]) & mask;
        uint32_t id = names->hints[hint];
        if (CM_UNLIKELY(!bears(&names->dictionary, id, cells[row])) &&
            (id = number_without_hint(names, cells[row], hint, err)) == CM_NO_ID)
            return false;
        heads[row] |= (uint64_t)id << shift;
    }
    return true;
}

void cm_names_forget(cm_names *names)
{
    cm_dictionary_truncate(&names->dictionary, names->shared);
}

static void renumber(const cm_names *names, const uint32_t *new_ids, cm_buffer *lane)
{
    cm_record record;
    for (size_t at = 0, size; at < lane->length; at += size) {
        size = cm_record_read(lane->bytes + at, &record);
        uint32_t id = cm_record_name(record.head, names->kind);
        if (id >= names->shared)
            cm_store64(lane->bytes + at, record.head ^ (uint64_t)(id ^ new_ids[id - names->shared])
                                                           << cm_name_shift(names->kind));
    }
}

bool cm_names_share(cm_names *names, const cm_team *team, cm_buffer *lanes, size_t lane_count, cm_error *err)
{
    size_t own = names->dictionary.count - names->shared, kept = 0;
    uint32_t *new_ids = NULL;
    bool shared =
        cm_collect_names(team, &names->dictionary, names->shared, &new_ids, err) && check_limit(names, err);
    while (shared && kept < own && new_ids[kept] == names->shared + kept)
        kept++;
    for (size_t lane = 0; shared && kept < own && lane < lane_count; lane++)
        renumber(names, new_ids, &lanes[lane]);
    names->shared = names->dictionary.count;
    free(new_ids);
    return shared;
}

void cm_names_free(cm_names *names)
{
    cm_dictionary_free(&names->dictionary);
    free(names->hints);
    *names = (cm_names){.kind = names->kind};
}
