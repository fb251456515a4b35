#include "load/cases/pile.h"

#include <stdlib.h>

#include "base/memory.h"
#include "log/detail.h"

#define MOST_INSERTED 24

#define RETURN_IF_DIFFERENT(member) \
    if (a->member != b->member)     \
    return a->member < b->member ? -1 : 1

int cm_entry_compare_instances(const cm_entry *a, const cm_entry *b)
{
    RETURN_IF_DIFFERENT(detail.trace);
    RETURN_IF_DIFFERENT(event.activity);
    RETURN_IF_DIFFERENT(detail.instance.length);
    return cm_text_compare(a->detail.instance, b->detail.instance);
}

int cm_entry_compare_times(const cm_entry *a, const cm_entry *b)
{
    RETURN_IF_DIFFERENT(detail.trace);
    RETURN_IF_DIFFERENT(event.start);
    RETURN_IF_DIFFERENT(detail.order);
    RETURN_IF_DIFFERENT(event.end);
    return CM_COMPARE(a->detail.position, b->detail.position);
}

int cm_entry_compare_contents(const cm_entry *a, const cm_entry *b)
{
    RETURN_IF_DIFFERENT(detail.trace);
    RETURN_IF_DIFFERENT(event.start);
    RETURN_IF_DIFFERENT(event.end);
    RETURN_IF_DIFFERENT(event.activity);
    RETURN_IF_DIFFERENT(event.resource);
    return CM_COMPARE(a->detail.transition, b->detail.transition);
}

static int compare(cm_pile_order order, const cm_entry *a, const cm_entry *b)
{
    if (order == CM_BY_CONTENT) {
        int contents = cm_entry_compare_contents(a, b);
        return contents ? contents : CM_COMPARE(a->detail.position, b->detail.position);
    }
    int instances = order == CM_BY_INSTANCE ? cm_entry_compare_instances(a, b) : 0;
    return instances ? instances : cm_entry_compare_times(a, b);
}

static int compare_pointers(const void *a, const void *b, void *pile)
{
    return compare(((const cm_pile *)pile)->order, *(const cm_entry *const *)a, *(const cm_entry *const *)b);
}

static bool sort_in_memory(cm_pile *pile, cm_error *err)
{
    if (!CM_RESERVE(pile->sorted, pile->sorted_capacity, pile->count, err))
        return false;
    bool insert = pile->count <= MOST_INSERTED;
    for (size_t i = 0; i < pile->count; i++) {
        size_t at = i;
        for (; insert && at && compare(pile->order, &pile->entries[i], pile->sorted[at - 1]) < 0; at--)
            pile->sorted[at] = pile->sorted[at - 1];
        pile->sorted[at] = &pile->entries[i];
    }
    if (!insert)
        qsort_r(pile->sorted, pile->count, sizeof *pile->sorted, compare_pointers, pile);
    return true;
}

/* What follows an encoded detail in the sorter's values. */
typedef struct {
    cm_event event;
    uint32_t transition, rows;
} trailer;

static char *put(char *key, uint64_t number)
{
    cm_store_key64(key, number);
    return key + sizeof number;
}

/* Bytes that sort as `compare` does. */
static bool make_key(cm_pile *pile, const cm_entry *entry, cm_error *err)
{
    const cm_detail *detail = &entry->detail;
    const cm_event *event = &entry->event;
    pile->key.length = 0;
    if (!cm_buffer_reserve(&pile->key, 8 * sizeof(uint64_t) + detail->instance.length, err))
        return false;
    char *at = put(pile->key.bytes, detail->trace);
    if (pile->order == CM_BY_INSTANCE) {
        at = put(at, (uint64_t)event->activity << 40 | detail->instance.length);
        at = detail->instance.length ? mempcpy(at, detail->instance.bytes, detail->instance.length) : at;
    }
    at = put(at, cm_unsigned_order(event->start));
    if (pile->order != CM_BY_CONTENT)
        at = put(put(at, (uint64_t)(detail->order >> 64)), (uint64_t)detail->order);
    at = put(at, cm_unsigned_order(event->end));
    if (pile->order == CM_BY_CONTENT)
        at = put(put(at, (uint64_t)event->activity << 32 | event->resource), detail->transition);
    pile->key.length = (size_t)(put(at, detail->position) - pile->key.bytes);
    return true;
}

static bool add_to_sorter(cm_pile *pile, const cm_entry *entry, cm_error *err)
{
    return make_key(pile, entry, err) && cm_detail_encode(&entry->detail, &pile->value, err) &&
           cm_buffer_append(&pile->value,
                            &(trailer){entry->event, entry->detail.transition, entry->detail.rows},
                            sizeof(trailer), err) &&
           cm_sorter_add(pile->sorter, (cm_pair){cm_buffer_text(&pile->key), cm_buffer_text(&pile->value)},
                         err);
}

static const cm_entry *next_from_sorter(cm_pile *pile, cm_error *err)
{
    cm_pair pair;
    if (!cm_sorter_next(pile->sorter, &pair, err))
        return NULL;
    trailer rest;
    cm_text detail = {pair.value.bytes, pair.value.length - sizeof rest};
    memcpy(&rest, detail.bytes + detail.length, sizeof rest);
    pile->current = (cm_entry){cm_detail_decode(detail), rest.event};
    pile->current.detail.transition = rest.transition;
    pile->current.detail.rows = rest.rows;
    return &pile->current;
}

bool cm_pile_begin(cm_pile *pile, bool large, cm_error *err)
{
    pile->count = pile->taken = 0;
    if (pile->sorter || large) {
        cm_pile_free(pile);
        pile->sorter = large ? cm_sorter_new(pile->scratch, pile->memory, err) : NULL;
    }
    return !large || pile->sorter;
}

bool cm_pile_add(cm_pile *pile, const cm_entry *entry, cm_error *err)
{
    if (pile->sorter)
        return add_to_sorter(pile, entry, err);
    if (!CM_RESERVE(pile->entries, pile->capacity, pile->count + 1, err))
        return false;
    pile->entries[pile->count++] = *entry;
    return true;
}

const cm_entry *cm_pile_next(cm_pile *pile, cm_error *err)
{
    if (pile->sorter)
        return next_from_sorter(pile, err);
    if (pile->taken == pile->count || (pile->taken == 0 && !sort_in_memory(pile, err)))
        return NULL;
    return pile->sorted[pile->taken++];
}

void cm_pile_free(cm_pile *pile)
{
    free(pile->entries);
    free(pile->sorted);
    cm_sorter_free(pile->sorter);
    cm_buffer_free(&pile->key);
    cm_buffer_free(&pile->value);
    *pile = (cm_pile){.order = pile->order, .scratch = pile->scratch, .memory = pile->memory};
}
