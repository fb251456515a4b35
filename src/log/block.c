#include "log/block.h"

#define ALIGNMENT ((size_t)32)

/* Hands out the arrays of one allocation. Without a base it only adds up their sizes. */
typedef struct {
    char *base;
    size_t used;
} carver;

/* Leaves room for an item before the array, and for one after it. */
static void *carve(carver *from, bool wanted, size_t count, size_t item_size)
{
    if (!wanted)
        return NULL;
    size_t begin = from->used + ALIGNMENT;
    from->used = begin + ((count + 1) * item_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return from->base ? from->base + begin : NULL;
}

#define CARVE(array, wanted, count) ((array) = carve(&from, wanted, count, sizeof *(array)))

static size_t carve_arrays(cm_block *block, carver from, size_t events, size_t cases)
{
    const unsigned parts = block->parts;
    CARVE(block->starts, true, events);
    if (!CARVE(block->ends, parts & CM_HAS_ENDS, events))
        block->ends = block->starts;
    CARVE(block->activities, true, events);
    CARVE(block->resources, true, events);
    CARVE(block->cases, true, events);
    CARVE(block->paired, parts & CM_HAS_PAIRED, events);
    CARVE(block->verdicts, parts & CM_HAS_VERDICTS, events);
    CARVE(block->positions, parts & CM_HAS_POSITIONS, events);
    CARVE(block->cells, parts & CM_HAS_CELLS, events);
    CARVE(block->codes, true, events * block->schema->slot_count);
    CARVE(block->firsts, true, cases + 1);
    CARVE(block->ids, parts & CM_HAS_IDS, cases);
    return from.used;
}

bool cm_block_lay_out(cm_block *block, cm_buffer *memory, size_t events, size_t cases, cm_error *err)
{
    memory->length = 0;
    if (!cm_buffer_reserve(memory, carve_arrays(block, (carver){0}, events, cases), err))
        return false;
    memory->length = carve_arrays(block, (carver){memory->bytes, 0}, events, cases);
    block->capacity = events;
    return true;
}

void cm_block_place(cm_block *block, char *memory)
{
    carve_arrays(block, (carver){memory, 0}, block->count, block->case_count);
}

#define COPY(array, count) \
    if (to->array)         \
    memcpy(to->array, from->array, (count) * sizeof *to->array)

bool cm_block_copy(const cm_block *from, cm_block *to, cm_buffer *memory, cm_error *err)
{
    const size_t count = from->count;
    *to = *from;
    if (!cm_block_lay_out(to, memory, count, from->case_count, err))
        return false;
    COPY(starts, count);
    COPY(ends, count);
    COPY(activities, count);
    COPY(resources, count);
    COPY(cases, count);
    COPY(paired, count);
    COPY(verdicts, count);
    COPY(positions, count);
    COPY(cells, count);
    COPY(firsts, from->case_count + 1);
    COPY(ids, from->case_count);
    for (size_t slot = 0; slot < from->schema->slot_count; slot++)
        memcpy(to->codes + slot * count, from->codes + slot * from->capacity, count * sizeof *to->codes);
    return true;
}

uint64_t cm_block_rows(const cm_block *block, size_t first, size_t end)
{
    uint64_t rows = end - first;
    for (size_t i = first; block->paired && i < end; i++)
        rows += block->paired[i];
    return rows;
}

bool cm_block_append_events(const cm_block *block, size_t first, size_t count, cm_buffer *events,
                            cm_error *err)
{
    if (!cm_buffer_reserve(events, count * sizeof(cm_event), err))
        return false;
    for (size_t i = first; i < first + count; i++, events->length += sizeof(cm_event)) {
        const cm_event event = cm_block_event(block, i);
        memcpy(events->bytes + events->length, &event, sizeof event);
    }
    return true;
}
