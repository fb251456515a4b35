#include "formats/event_store/lengths.h"

#include <stdlib.h>

#include "log/exported.h"

#define BLOCK CM_STORE_BLOCK

bool cm_lengths_open(cm_lengths *lengths, cm_array_file *file, const char *group, const char *name,
                     const char *sums_name, uint64_t total, cm_error *err)
{
    *lengths = (cm_lengths){.total = total};
    return cm_array_open(&lengths->items, file, group, name, err) &&
           cm_array_open(&lengths->block_sums, file, group, sums_name, err);
}

void cm_lengths_close(cm_lengths *lengths)
{
    cm_array_close(&lengths->items);
    cm_array_close(&lengths->block_sums);
    free(lengths->block_offsets);
    *lengths = (cm_lengths){0};
}

static bool fail_to_fit(const cm_lengths *lengths, cm_error *err)
{
    return cm_array_file_damaged(lengths->items.file, lengths->items.name, "does not fit the sums beside it",
                                 err);
}

static size_t block_count(const cm_lengths *lengths)
{
    return (lengths->items.count + BLOCK - 1) / BLOCK;
}

static bool load_block_offsets(cm_lengths *lengths, cm_error *err)
{
    if (lengths->block_offsets)
        return true;
    const size_t blocks = block_count(lengths);
    uint64_t *offsets = cm_allocate(blocks + 1, sizeof *offsets, err);
    bool fits = offsets && cm_array_numbers(&lengths->block_sums, 0, blocks, (int64_t *)offsets + 1, err);
    for (size_t block = 0; fits && block < blocks; block++) {
        fits = offsets[block + 1] <= lengths->total - offsets[block];
        offsets[block + 1] += offsets[block];
    }
    if (!fits || offsets[blocks] != lengths->total) {
        free(offsets);
        return fail_to_fit(lengths, err);
    }
    lengths->block_offsets = offsets;
    cm_array_close(&lengths->block_sums);
    return true;
}

/* Moves `end` on by some items of one block, and checks that they fit it. */
static bool pass_in_block(cm_lengths *lengths, const int64_t *values, size_t count, cm_error *err)
{
    cm_lengths_place *end = &lengths->end;
    const uint64_t limit = lengths->block_offsets[end->index / BLOCK + 1];
    uint64_t sum = 0, bits = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (uint64_t)values[i];
        bits |= (uint64_t)values[i];
    }
    end->index += count;
    const bool ends_block = end->index % BLOCK == 0 || end->index == lengths->items.count;
    /* With no value this large, the sum has not wrapped around. */
    const bool fits = bits < UINT64_MAX / CM_STORE_BATCH &&
                      (ends_block ? sum == limit - end->offset : sum <= limit - end->offset);
    end->offset += sum;
    return fits || fail_to_fit(lengths, err);
}

static bool pass(cm_lengths *lengths, size_t count, int64_t *values, cm_error *err)
{
    const size_t in_block = CM_MIN(count, BLOCK - lengths->end.index % BLOCK);
    return count == 0 ||
           (cm_array_numbers(&lengths->items, lengths->end.index, count, values, err) &&
            pass_in_block(lengths, values, in_block, err) &&
            (in_block == count || pass_in_block(lengths, values + in_block, count - in_block, err)));
}

static cm_lengths_place start_of_block(const cm_lengths *lengths, size_t block)
{
    return (cm_lengths_place){block * BLOCK, lengths->block_offsets[block]};
}

bool cm_lengths_read(cm_lengths *lengths, uint64_t first, size_t count, int64_t *values, cm_error *err)
{
    if (!load_block_offsets(lengths, err))
        return false;
    if (first < lengths->end.index)
        lengths->end = lengths->begin;
    if (first < lengths->end.index || first / BLOCK > lengths->end.index / BLOCK)
        lengths->end = start_of_block(lengths, first / BLOCK);
    int64_t passed[CM_STORE_BATCH];
    while (lengths->end.index < first)
        if (!pass(lengths, CM_MIN(first - lengths->end.index, CM_STORE_BATCH), passed, err))
            return false;
    lengths->begin = lengths->end;
    return pass(lengths, count, values, err);
}

/* The last one that starts at the offset or before it. */
static size_t block_at(const cm_lengths *lengths, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = block_count(lengths); high - low > 1;) {
        const size_t middle = (low + high) / 2;
        if (lengths->block_offsets[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

bool cm_lengths_find(cm_lengths *lengths, uint64_t offset, cm_lengths_place *found, cm_error *err)
{
    if (!load_block_offsets(lengths, err))
        return false;
    *found = start_of_block(lengths, block_at(lengths, offset));
    if (lengths->begin.offset <= offset && lengths->begin.index > found->index)
        *found = lengths->begin;
    int64_t values[CM_STORE_BATCH];
    for (size_t count; (count = CM_MIN(lengths->items.count - found->index, CM_STORE_BATCH));) {
        if (!cm_lengths_read(lengths, found->index, count, values, err))
            return false;
        for (size_t i = 0; i < count; found->index++, found->offset += (uint64_t)values[i++])
            if (offset - found->offset < (uint64_t)values[i])
                return true;
    }
    return fail_to_fit(lengths, err);
}
