#include "formats/event_store/texts.h"

#include <stdlib.h>

#include "log/exported.h"

#define BLOCK CM_STORE_TEXT_BLOCK

bool cm_texts_open(cm_texts *texts, cm_array_file *file, const char *group, cm_error *err)
{
    *texts = (cm_texts){0};
    return cm_array_open(&texts->lengths, file, group, "lengths", err) &&
           cm_array_open(&texts->bytes, file, group, "bytes", err) &&
           cm_array_open(&texts->block_bytes, file, group, "block_bytes", err);
}

void cm_texts_close(cm_texts *texts)
{
    cm_array_close(&texts->lengths);
    cm_array_close(&texts->bytes);
    cm_array_close(&texts->block_bytes);
    free(texts->block_starts);
    cm_buffer_free(&texts->read);
    *texts = (cm_texts){0};
}

static bool fail_to_fit(const cm_texts *texts, cm_error *err)
{
    return cm_array_file_damaged(texts->lengths.file, texts->lengths.name, "does not fit the bytes beside it",
                                 err);
}

static bool load_block_starts(cm_texts *texts, cm_error *err)
{
    if (texts->block_starts)
        return true;
    size_t blocks = (texts->lengths.count + BLOCK - 1) / BLOCK;
    uint64_t *starts = cm_allocate(blocks + 1, sizeof *starts, err);
    if (starts && cm_array_numbers(&texts->block_bytes, 0, blocks, (int64_t *)starts + 1, err)) {
        for (size_t block = 0; block < blocks; block++)
            starts[block + 1] += starts[block];
        if (starts[blocks] == texts->bytes.count) {
            texts->block_starts = starts;
            cm_array_close(&texts->block_bytes);
            return true;
        }
    }
    free(starts);
    return fail_to_fit(texts, err);
}

/* Moves on by some texts, and checks that each block ends where it should. */
static bool pass(cm_texts *texts, size_t count, int64_t *lengths, cm_error *err)
{
    if (!cm_array_numbers(&texts->lengths, texts->next, count, lengths, err))
        return false;
    for (size_t i = 0; i < count; i++) {
        texts->offset += (uint64_t)lengths[i];
        bool ends_block = ++texts->next % BLOCK == 0 || texts->next == texts->lengths.count;
        if ((uint64_t)lengths[i] > UINT32_MAX ||
            (ends_block && texts->offset != texts->block_starts[(texts->next + BLOCK - 1) / BLOCK]))
            return fail_to_fit(texts, err);
    }
    return true;
}

static bool seek(cm_texts *texts, uint64_t index, cm_error *err)
{
    if (!load_block_starts(texts, err))
        return false;
    if (index < texts->next || index / BLOCK > texts->next / BLOCK) {
        texts->next = index - index % BLOCK;
        texts->offset = texts->block_starts[index / BLOCK];
    }
    int64_t lengths[CM_TEXTS_AT_ONCE];
    while (texts->next < index)
        if (!pass(texts, CM_MIN(index - texts->next, CM_TEXTS_AT_ONCE), lengths, err))
            return false;
    return true;
}

bool cm_texts_read(cm_texts *texts, uint64_t first, size_t count, cm_text *cells, cm_error *err)
{
    int64_t lengths[CM_TEXTS_AT_ONCE];
    if (!seek(texts, first, err))
        return false;
    uint64_t begin = texts->offset;
    texts->read.length = 0;
    if (!pass(texts, count, lengths, err) || !cm_buffer_reserve(&texts->read, 0, err) ||
        !cm_array_bytes(&texts->bytes, begin, texts->offset - begin, &texts->read, err))
        return false;
    const char *at = texts->read.bytes;
    for (size_t i = 0; i < count; at += lengths[i++])
        cells[i] = (cm_text){at, (size_t)lengths[i]};
    return true;
}

bool cm_texts_find_filled(cm_texts *texts, uint64_t *index, cm_error *err)
{
    if (!load_block_starts(texts, err))
        return false;
    for (uint64_t end = *index + 1; end;) {
        int64_t lengths[CM_TEXTS_AT_ONCE];
        uint64_t block = (end - 1) / BLOCK, first = (end - 1) / CM_TEXTS_AT_ONCE * CM_TEXTS_AT_ONCE;
        if (texts->block_starts[block] == texts->block_starts[block + 1])
            end = block * BLOCK;
        else if (!cm_array_numbers(&texts->lengths, first, end - first, lengths, err))
            return false;
        for (; end > first; end--)
            if (lengths[end - 1 - first]) {
                *index = end - 1;
                return true;
            }
    }
    return cm_array_file_damaged(texts->lengths.file, texts->lengths.name, "does not start with a case", err);
}
