#include "base/dictionary.h"

#include <stdlib.h>

#include "base/hash.h"

/* The slot that holds `text`, or the empty one where it belongs. */
static cm_dictionary_slot *probe(const cm_dictionary *dictionary, cm_text text, uint32_t hash)
{
    size_t mask = dictionary->slot_count - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        cm_dictionary_slot *slot = &dictionary->slots[at];
        if (!slot->id_plus_one ||
            (slot->hash == hash &&
             cm_text_equal(cm_dictionary_text(dictionary, slot->id_plus_one - 1), text)))
            return slot;
    }
}

static bool double_slots(cm_dictionary *dictionary, cm_error *err)
{
    size_t count = CM_MAX(dictionary->slot_count * 2, 64);
    if (count > UINT32_MAX)
        return cm_fail(err, "more than a billion distinct keys on one rank; use more ranks");
    cm_dictionary_slot *slots = cm_map(count * sizeof *slots, err);
    if (!slots)
        return false;
    for (size_t i = 0; i < dictionary->slot_count; i++) {
        cm_dictionary_slot slot = dictionary->slots[i];
        if (!slot.id_plus_one)
            continue;
        size_t at = slot.hash & (count - 1);
        while (slots[at].id_plus_one)
            at = (at + 1) & (count - 1);
        slots[at] = slot;
    }
    cm_unmap(dictionary->slots, dictionary->slot_count * sizeof *slots);
    dictionary->slots = slots;
    dictionary->slot_count = count;
    return true;
}

uint32_t cm_dictionary_find(const cm_dictionary *dictionary, cm_text text)
{
    return dictionary->count ? probe(dictionary, text, (uint32_t)cm_hash(text))->id_plus_one - 1 : CM_NO_ID;
}

uint32_t cm_dictionary_add_hashed(cm_dictionary *dictionary, cm_text text, uint64_t hash, cm_error *err)
{
    if (dictionary->count * 2 >= dictionary->slot_count && !double_slots(dictionary, err))
        return CM_NO_ID;
    cm_dictionary_slot *slot = probe(dictionary, text, (uint32_t)hash);
    if (!slot->id_plus_one) {
        if (!CM_RESERVE(dictionary->ends, dictionary->capacity, dictionary->count + 1, err) ||
            !cm_buffer_append(&dictionary->bytes, text.bytes, text.length, err))
            return CM_NO_ID;
        dictionary->ends[dictionary->count++] = dictionary->bytes.length;
        *slot = (cm_dictionary_slot){(uint32_t)hash, (uint32_t)dictionary->count};
    }
    return slot->id_plus_one - 1;
}

uint32_t cm_dictionary_add(cm_dictionary *dictionary, cm_text text, cm_error *err)
{
    return cm_dictionary_add_hashed(dictionary, text, cm_hash(text), err);
}

/* Empties a slot, and moves back the later ones that a probe would no longer reach. */
static void remove_slot(cm_dictionary *dictionary, size_t hole)
{
    cm_dictionary_slot *slots = dictionary->slots;
    size_t mask = dictionary->slot_count - 1;
    for (size_t at = (hole + 1) & mask; slots[at].id_plus_one; at = (at + 1) & mask) {
        if (((at - slots[at].hash) & mask) >= ((at - hole) & mask)) {
            slots[hole] = slots[at];
            hole = at;
        }
    }
    slots[hole] = (cm_dictionary_slot){0};
}

void cm_dictionary_truncate(cm_dictionary *dictionary, size_t count)
{
    while (dictionary->count > count) {
        cm_text last = cm_dictionary_text(dictionary, dictionary->count - 1);
        remove_slot(dictionary,
                    (size_t)(probe(dictionary, last, (uint32_t)cm_hash(last)) - dictionary->slots));
        dictionary->bytes.length -= last.length;
        dictionary->count--;
    }
}

void cm_dictionary_clear(cm_dictionary *dictionary)
{
    if (dictionary->count)
        memset(dictionary->slots, 0, dictionary->slot_count * sizeof *dictionary->slots);
    dictionary->count = dictionary->bytes.length = 0;
}

size_t cm_dictionary_size(const cm_dictionary *dictionary)
{
    return dictionary->bytes.capacity + dictionary->capacity * sizeof *dictionary->ends +
           dictionary->slot_count * sizeof *dictionary->slots;
}

void cm_dictionary_free(cm_dictionary *dictionary)
{
    cm_buffer_free(&dictionary->bytes);
    free(dictionary->ends);
    cm_unmap(dictionary->slots, dictionary->slot_count * sizeof *dictionary->slots);
    *dictionary = (cm_dictionary){0};
}
