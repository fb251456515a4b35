#include "load/cases/assembler.h"

#include "base/memory.h"
#include "load/cases/large_case.h"
#include "load/cases/order.h"
#include "load/cases/record_reader.h"

#include <stdlib.h>

/* Grouping is quickest in the cache. A bucket above the first size is worth splitting into pieces of the
 * second. */
#define LARGEST_GROUPED (768 * CM_KIB)
#define PIECE (192 * CM_KIB)
#define MOST_PIECES 512
#define MOST_IN_MEMORY (128 * CM_MIB)

/* The memory goes to grouping, to the sorts of a large case and to the pieces of split buckets, in thirds. */
bool cm_assembler_init(cm_assembler *assembler, cm_block_builder builder, cm_scratch *scratch, size_t memory,
                       cm_error *err)
{
    const cm_case_rules *rules = builder.rules;
    const size_t activities = rules->lifecycle == CM_LIFECYCLE_ALL ? 0 : rules->schema->activities.count;
    *assembler = (cm_assembler){
        .ledger = {.rules = rules, .fates = cm_allocate(activities, sizeof(cm_activity_fate), err)},
        .builder = builder,
        .scratch = scratch,
        .memory = memory / 3};
    return cm_ok(err);
}

void cm_assembler_free(cm_assembler *assembler)
{
    free(assembler->ledger.fates);
    cm_buffer_free(&assembler->builder.memory);
    cm_grouping_free(&assembler->grouping);
    cm_pairing_free(&assembler->pairing);
    cm_buckets_free(assembler->spare_pieces);
}

static size_t most_in_memory(const cm_assembler *assembler)
{
    const size_t codes = assembler->ledger.rules->schema->slot_count * sizeof(uint32_t);
    return CM_MIN(assembler->memory / (CM_GROUPING_GROWTH + codes / CM_RECORD_LEAST), MOST_IN_MEMORY);
}

size_t cm_assembler_most_at_once(const cm_assembler *assembler)
{
    return CM_MIN(most_in_memory(assembler), LARGEST_GROUPED);
}

/* From the records that the grouping holds. */
static bool assemble_in_memory(cm_assembler *assembler, cm_error *err)
{
    const cm_case_rules *rules = assembler->ledger.rules;
    cm_grouping *grouping = &assembler->grouping;
    if (!cm_grouping_find(grouping, &rules->layout, err))
        return false;
    cm_order_cases(rules, grouping);
    if (rules->dedupe)
        assembler->ledger.counts.duplicates += cm_drop_duplicates(rules, grouping);
    return (rules->lifecycle == CM_LIFECYCLE_ALL ||
            cm_pairing_apply(&assembler->pairing, &assembler->ledger, grouping, err)) &&
           cm_grouping_part_namesakes(grouping, &rules->layout, err) &&
           cm_build_block(&assembler->builder, grouping, true, true, err);
}

bool cm_assemble_records(cm_assembler *assembler, cm_text records, cm_error *err)
{
    assembler->grouping.records.length = 0;
    return cm_buffer_append(&assembler->grouping.records, records.bytes, records.length, err) &&
           assemble_in_memory(assembler, err);
}

/* The top bits of the hash chose the bucket, and a product with an odd number brings the others up. A piece
 * that is still too large most likely has a large case. Then piece 0 gets the first case alone, so that every
 * split makes progress, and the large one is soon by itself. */
static bool split(cm_record_reader *reader, cm_buckets *pieces, unsigned depth, cm_error *err)
{
    const uint32_t others = cm_buckets_count(pieces) - 1;
    uint32_t piece = 0;
    cm_buffer first_id = {0};
    for (cm_text record; cm_ok(err) && (record = cm_record_reader_next(reader, err)).length;) {
        const cm_text id = cm_record_id(reader->layout, record.bytes);
        if (depth == 0)
            piece = 1 + cm_hash_share((uint64_t)(cm_record_hash(record.bytes) * UINT32_C(0x9e3779b1)) << 32,
                                      others);
        else if (first_id.length == 0)
            cm_buffer_append(&first_id, id.bytes, id.length, err);
        else if (id.length)
            piece = cm_padded_equal(id, cm_buffer_text(&first_id))
                        ? 0
                        : 1 + cm_hash_share(cm_hash_seeded(id, depth), others);
        cm_buckets_append(pieces, piece, record, err);
    }
    cm_buffer_free(&first_id);
    return cm_ok(err);
}

static bool assemble_list(cm_assembler *assembler, const cm_buckets *buckets, unsigned depth, cm_error *err);

static size_t memory_for_pieces(const cm_assembler *assembler, unsigned depth)
{
    return assembler->memory / (2 + 2 * depth * depth);
}

/* Where every bucket is split, fresh memory for each would cost more than the splitting. */
static cm_buckets *take_pieces(cm_assembler *assembler, uint32_t count, unsigned depth, cm_error *err)
{
    cm_buckets *spare = assembler->spare_pieces;
    assembler->spare_pieces = NULL;
    if (spare && cm_buckets_count(spare) >= count - count / 4)
        return spare;
    cm_buckets_free(spare);
    return cm_buckets_new(count, count, assembler->scratch, memory_for_pieces(assembler, depth), err);
}

/* Those that may have spilled are not kept, or their file would only grow. */
static void return_pieces(cm_assembler *assembler, cm_buckets *pieces, uint64_t size, unsigned depth)
{
    if (!pieces || depth > 0 || size > memory_for_pieces(assembler, depth) / 2) {
        cm_buckets_free(pieces);
        return;
    }
    for (uint32_t piece = 0; piece < cm_buckets_count(pieces); piece++)
        cm_buckets_empty(pieces, piece);
    assembler->spare_pieces = pieces;
}

static bool assemble_in_pieces(cm_assembler *assembler, const cm_buckets *buckets, uint32_t bucket,
                               unsigned depth, cm_error *err)
{
    const uint64_t size = cm_buckets_size(buckets, bucket),
                   wanted = size / CM_CLAMP(most_in_memory(assembler) / 2, 1, PIECE);
    cm_buckets *pieces = take_pieces(assembler, 3 + (uint32_t)CM_MIN(wanted, MOST_PIECES), depth, err);
    cm_record_reader reader = {
        .buckets = buckets, .bucket = bucket, .layout = &assembler->ledger.rules->layout};
    const bool is_split = pieces && split(&reader, pieces, depth, err);
    cm_record_reader_free(&reader);
    const bool assembled = is_split && assemble_list(assembler, pieces, depth + 1, err);
    return_pieces(assembler, pieces, size, depth);
    return assembled;
}

static bool assemble_bucket(cm_assembler *assembler, cm_bucket_list *left, unsigned depth, cm_error *err)
{
    const uint32_t bucket = left->next++;
    const uint64_t size = cm_buckets_size(left->buckets, bucket);
    const bool fits = size <= (depth ? most_in_memory(assembler) : cm_assembler_most_at_once(assembler));
    if (size == 0)
        return true;
    if (!fits && (depth < 2 || bucket > 0))
        return assemble_in_pieces(assembler, left->buckets, bucket, depth, err);
    if (assembler->watcher.watch)
        assembler->watcher.watch(assembler->watcher.context, left, size, err);
    if (!cm_ok(err))
        return false;
    if (!fits)
        return cm_assemble_large_case((cm_large_case_plan){&assembler->ledger, &assembler->builder,
                                                           &assembler->grouping, assembler->scratch,
                                                           assembler->memory,
                                                           CM_MIN(most_in_memory(assembler), PIECE)},
                                      left->buckets, bucket, err);
    assembler->grouping.records.length = 0;
    return cm_buckets_read(left->buckets, bucket, 0, size, &assembler->grouping.records, err) &&
           assemble_in_memory(assembler, err);
}

static bool assemble_list(cm_assembler *assembler, const cm_buckets *buckets, unsigned depth, cm_error *err)
{
    for (cm_bucket_list left = {buckets, 0, cm_buckets_count(buckets)}; left.next < left.end;) {
        if (depth == 0)
            assembler->builder.bucket = left.next;
        if (!assemble_bucket(assembler, &left, depth, err))
            return false;
    }
    return true;
}

bool cm_assemble(cm_assembler *assembler, const cm_buckets *buckets, cm_error *err)
{
    return assemble_list(assembler, buckets, 0, err);
}
