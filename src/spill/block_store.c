#include "spill/block_store.h"

#include "base/memory.h"

#include <stdlib.h>

/* Its bytes are its arrays, and then its text. */
typedef struct cm_stored_block {
    cm_block block; /* but for its pointers */
    size_t array_bytes;
    char *bytes; /* padded; NULL if they are in the file */
    uint64_t offset;
} stored_block;

cm_block_store cm_block_store_new(cm_scratch *scratch, size_t memory)
{
    return (cm_block_store){.memory = memory, .file = {.scratch = scratch}};
}

void cm_block_store_clear(cm_block_store *store)
{
    while (store->count)
        free(store->items[--store->count].bytes);
    store->held = 0;
    cm_scratch_close(&store->file);
}

void cm_block_store_free(cm_block_store *store)
{
    cm_block_store_clear(store);
    free(store->items);
    cm_buffer_free(&store->arrays);
    cm_buffer_free(&store->text);
    *store = (cm_block_store){0};
}

static uint32_t keep_text(cm_buffer *kept, const char *bytes, size_t length, cm_error *err)
{
    const uint32_t offset = (uint32_t)kept->length;
    cm_buffer_append(kept, bytes, length, err);
    return offset;
}

static void keep_spans(cm_buffer *kept, cm_text text, cm_span *spans, size_t count, cm_error *err)
{
    for (size_t i = 0; spans && i < count; i++)
        spans[i].offset = keep_text(kept, text.bytes + spans[i].offset, spans[i].length, err);
}

static bool keep_texts(cm_block *block, cm_buffer *kept, cm_error *err)
{
    kept->length = 0;
    keep_spans(kept, block->text, block->ids, block->case_count, err);
    keep_spans(kept, block->text, block->cells, block->count, err);
    for (uint32_t *code = block->codes, *end = code + block->schema->slot_count * block->capacity; code < end;
         code++)
        if (*code >= CM_PLAIN_CODE) {
            const char *cell = block->text.bytes + (*code - CM_PLAIN_CODE), *after = cell;
            cm_cell_take(&after);
            *code = CM_PLAIN_CODE | keep_text(kept, cell, (size_t)(after - cell), err);
        }
    block->text = cm_buffer_text(kept);
    return cm_ok(err);
}

bool cm_block_store_add(cm_block_store *store, const cm_block *block, cm_error *err)
{
    stored_block item = {.offset = store->file.size};
    if (!CM_RESERVE(store->items, store->capacity, store->count + 1, err) ||
        !cm_block_copy(block, &item.block, &store->arrays, err) ||
        !keep_texts(&item.block, &store->text, err))
        return false;
    item.array_bytes = store->arrays.length;
    if (!cm_buffer_append(&store->arrays, store->text.bytes, store->text.length, err))
        return false;
    const size_t size = store->arrays.length;
    if (store->held + size > store->memory) {
        cm_scratch_append(&store->file, store->arrays.bytes, size, err);
    } else if ((item.bytes = cm_allocate(size + CM_PADDING, 1, err))) {
        memcpy(item.bytes, store->arrays.bytes, size);
        store->held += size;
    }
    store->items[store->count++] = item;
    return cm_ok(err);
}

void cm_block_store_join(cm_block_store *store)
{
    for (size_t i = 0; i < store->count; i++) {
        store->items[i].block.opens = i == 0;
        store->items[i].block.closes = i + 1 == store->count;
    }
}

static char *fetch(cm_block_store *store, const stored_block *item, cm_error *err)
{
    const size_t size = item->array_bytes + item->block.text.length;
    store->arrays.length = 0;
    return cm_buffer_reserve(&store->arrays, size, err) &&
                   cm_scratch_read(&store->file, store->arrays.bytes, size, item->offset, err)
               ? store->arrays.bytes
               : NULL;
}

bool cm_block_store_scan(cm_block_store *store, cm_block_sink sink, cm_error *err)
{
    for (size_t i = 0; i < store->count; i++) {
        const stored_block *item = &store->items[i];
        cm_block block = item->block;
        char *bytes = item->bytes ? item->bytes : fetch(store, item, err);
        if (!bytes)
            return false;
        cm_block_place(&block, bytes);
        block.text.bytes = bytes + item->array_bytes;
        if (!sink.take(sink.context, &block, err))
            return false;
    }
    return true;
}
