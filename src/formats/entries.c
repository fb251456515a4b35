#include "formats/entries.h"

#include <stdlib.h>

#include "base/varint.h"
#include "log/event.h"

bool cm_entries_add(cm_entries *entries, cm_input_entry *entry, cm_error *err)
{
    if (entries->count == CM_MAX_FILES)
        cm_error_set(err, CM_FAILED, "a log may have %zu files at most; join some of them", CM_MAX_FILES);
    if (!cm_ok(err) || !CM_RESERVE(entries->items, entries->capacity, entries->count + 1, err)) {
        cm_entry_free(entry);
        return false;
    }
    entries->items[entries->count++] = *entry;
    *entry = (cm_input_entry){0};
    return true;
}

void cm_entry_free(cm_input_entry *entry)
{
    free(entry->path);
    free(entry->refusal);
    cm_input_details_free(&entry->details);
    *entry = (cm_input_entry){0};
}

void cm_entries_free(cm_entries *entries)
{
    for (size_t i = 0; i < entries->count; i++)
        cm_entry_free(&entries->items[i]);
    free(entries->items);
    *entries = (cm_entries){0};
}

bool cm_entries_pack(const cm_entries *entries, cm_buffer *packed, cm_error *err)
{
    for (size_t i = 0; i < entries->count && cm_ok(err); i++) {
        const cm_input_entry *entry = &entries->items[i];
        const char *strings[] = {entry->path, entry->refusal, entry->details.file, entry->details.partition,
                                 entry->details.sheet};
        cm_buffer_append(packed, &entry->facts, sizeof entry->facts, err);
        cm_buffer_append(packed, &entry->state, sizeof entry->state, err);
        for (size_t s = 0; s < CM_COUNT_OF(strings); s++) /* with its NUL, so that no bytes are NULL */
            cm_counted_append(packed, (cm_text){strings[s], strings[s] ? strlen(strings[s]) + 1 : 0}, err);
        cm_counted_append(packed, cm_buffer_text(&entry->details.notes), err);
    }
    return cm_ok(err);
}

bool cm_entries_unpack(cm_text packed, cm_entries *entries, cm_error *err)
{
    for (const char *at = packed.bytes; cm_ok(err) && (size_t)(at - packed.bytes) < packed.length;) {
        cm_input_entry entry = {0};
        char **strings[] = {&entry.path, &entry.refusal, &entry.details.file, &entry.details.partition,
                            &entry.details.sheet};
        memcpy(&entry.facts, at, sizeof entry.facts);
        memcpy(&entry.state, at + sizeof entry.facts, sizeof entry.state);
        at += sizeof entry.facts + sizeof entry.state;
        for (size_t s = 0; s < CM_COUNT_OF(strings); s++) {
            cm_text string = cm_counted_take(&at);
            *strings[s] = string.length ? cm_format(err, "%s", string.bytes) : NULL;
        }
        cm_text notes = cm_counted_take(&at);
        if (notes.length)
            cm_buffer_append(&entry.details.notes, notes.bytes, notes.length, err);
        cm_entries_add(entries, &entry, err);
    }
    return cm_ok(err);
}
