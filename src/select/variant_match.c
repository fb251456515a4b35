#include "select/variant_match.h"

#include <stdlib.h>

#include "base/json.h"
#include "log/hint.h"

#define MISMATCH SIZE_MAX

typedef struct cm_wanted_variant {
    json_t *names;
    uint32_t *activities;
    size_t length;
    size_t matched; /* how many events the case at hand has had, or MISMATCH */
} wanted_variant;

static bool read_variant(wanted_variant *own, const char *written, cm_error *err)
{
    own->names = json_loads(written, JSON_ALLOW_NUL, NULL);
    own->length = json_array_size(own->names);
    bool is_list = own->length > 0;
    for (size_t i = 0; i < own->length; i++)
        is_list &= json_is_string(json_array_get(own->names, i));
    if (!is_list)
        return cm_fail_usage(err,
                             "--variant takes activities as tables/variants.csv lists them, in single quotes "
                             "for the shell: '[\"Order\",\"Pay\"]', not %s",
                             cm_show(cm_text_of(written)).text);
    own->activities = cm_allocate(own->length, sizeof *own->activities, err);
    return own->activities != NULL;
}

bool cm_variant_match_init(cm_variant_match *match, const cm_words *written, cm_error *err)
{
    *match = (cm_variant_match){.items = cm_allocate(written->count, sizeof *match->items, err)};
    for (; match->count < written->count && cm_ok(err); match->count++)
        read_variant(&match->items[match->count], written->items[match->count], err);
    return cm_ok(err);
}

void cm_variant_match_free(cm_variant_match *match)
{
    for (size_t i = 0; i < match->count; i++) {
        json_decref(match->items[i].names);
        free(match->items[i].activities);
    }
    free(match->items);
    *match = (cm_variant_match){0};
}

bool cm_variant_match_meet_log(cm_variant_match *match, const cm_numbering *activities, cm_error *err)
{
    for (const wanted_variant *own = match->items; own < match->items + match->count; own++)
        for (size_t i = 0; i < own->length; i++)
            if (!cm_find_activity(activities, "--variant", cm_json_as_text(json_array_get(own->names, i)),
                                  &own->activities[i], err))
                return false;
    return true;
}

bool cm_variant_match_watch(cm_variant_match *match, const cm_block *block, size_t index)
{
    const uint32_t *activities = block->activities + block->firsts[index];
    const size_t count = block->firsts[index + 1] - block->firsts[index];
    bool found = false;
    for (wanted_variant *own = match->items; own < match->items + match->count; own++) {
        const size_t before = block->opens ? 0 : own->matched;
        const bool fits = before != MISMATCH &&
                          (block->closes ? before + count == own->length : before + count < own->length) &&
                          memcmp(own->activities + before, activities, count * sizeof *activities) == 0;
        own->matched = fits ? before + count : MISMATCH;
        found |= fits;
    }
    return found;
}
