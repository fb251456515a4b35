#include "formats/event_store/texts.h"

bool cm_texts_open(cm_texts *texts, cm_array_file *file, const char *group, cm_error *err)
{
    *texts = (cm_texts){0};
    return cm_array_open(&texts->bytes, file, group, "bytes", err) &&
           cm_lengths_open(&texts->lengths, file, group, "lengths", "block_bytes", texts->bytes.count, err);
}

void cm_texts_close(cm_texts *texts)
{
    cm_lengths_close(&texts->lengths);
    cm_array_close(&texts->bytes);
    cm_buffer_free(&texts->read);
}

bool cm_texts_read(cm_texts *texts, uint64_t first, size_t count, cm_text *cells, cm_error *err)
{
    int64_t lengths[CM_STORE_BATCH];
    const cm_lengths *read = &texts->lengths;
    texts->read.length = 0;
    if (!cm_lengths_read(&texts->lengths, first, count, lengths, err) ||
        !cm_buffer_reserve(&texts->read, 0, err) ||
        !cm_array_bytes(&texts->bytes, read->begin.offset, read->end.offset - read->begin.offset,
                        &texts->read, err))
        return false;
    const char *at = texts->read.bytes;
    for (size_t i = 0; i < count; at += lengths[i++])
        cells[i] = (cm_text){at, (size_t)lengths[i]};
    if (cm_text_is_ascii(cm_buffer_text(&texts->read)))
        return true;
    for (size_t i = 0; i < count; i++)
        if (!cm_padded_is_utf8(cells[i]))
            return cm_array_file_damaged(texts->bytes.file, texts->bytes.name, "has a text that is not UTF-8",
                                         err);
    return true;
}

bool cm_texts_list(cm_texts *texts, cm_dictionary *names, cm_error *err)
{
    cm_text cells[CM_STORE_BATCH];
    for (uint64_t first = 0, count; (count = CM_MIN(cm_texts_count(texts) - first, CM_STORE_BATCH));
         first += count) {
        if (!cm_texts_read(texts, first, count, cells, err))
            return false;
        for (size_t i = 0; i < count; i++)
            if (cm_dictionary_add(names, cells[i], err) != first + i)
                return cm_array_file_damaged(texts->bytes.file, texts->bytes.name,
                                             "has a name twice, or out of place", err);
    }
    return true;
}
