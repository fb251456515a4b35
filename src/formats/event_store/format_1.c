#include "formats/event_store/format_1.h"

/* The last id before an event is the one with the last byte before it. */
static bool find_id_before(cm_texts *texts, uint64_t event, cm_text *id, cm_error *err)
{
    cm_lengths_place place;
    *id = (cm_text){0};
    if (!cm_lengths_read(&texts->lengths, event, 0, NULL, err))
        return false;
    const uint64_t offset = texts->lengths.begin.offset;
    return offset == 0 || (cm_lengths_find(&texts->lengths, offset - 1, &place, err) &&
                           cm_texts_read(texts, place.index, 1, id, err));
}

bool cm_repeated_ids_read(cm_repeated_ids *ids, cm_texts *texts, uint64_t first, size_t count, cm_text *cells,
                          cm_error *err)
{
    const bool goes_on = first == ids->next;
    ids->next = UINT64_MAX;
    if (!goes_on && !find_id_before(texts, first, &ids->last, err))
        return false;
    if (ids->last.bytes != ids->id.bytes) {
        ids->id.length = 0;
        cm_buffer_append(&ids->id, ids->last.bytes, ids->last.length, err);
    }
    ids->last = cm_buffer_text(&ids->id);
    if (!cm_ok(err) || !cm_texts_read(texts, first, count, cells, err))
        return false;
    if (cells[0].length == 0 && ids->last.length == 0)
        return cm_array_file_damaged(texts->bytes.file, texts->lengths.items.name,
                                     "does not start with a case", err);
    for (size_t row = 0; row < count; row++)
        ids->last = cells[row] = cells[row].length ? cells[row] : ids->last;
    ids->next = first + count;
    return true;
}
