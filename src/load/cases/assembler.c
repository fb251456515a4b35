#include "load/cases/assembler.h"

#include "load/cases/event_sort.h"
#include "load/cases/record_reader.h"

/* Grouping is quickest in the cache. A bucket above the first size is worth splitting into pieces of the
 * second. */
#define LARGEST_GROUPED (4 * CM_MIB)
#define PIECE (256 * CM_KIB)
#define MOST_PIECES 512

/* The memory goes to grouping, to the refiner and to the pieces of split buckets, in thirds. */
cm_assembler cm_assembler_new(cm_case_rules rules, cm_case_sink sink, cm_scratch *scratch, size_t memory)
{
    return (cm_assembler){.refiner = cm_refiner_new(rules, sink, scratch, memory / 3),
                          .sink = sink,
                          .scratch = scratch,
                          .memory = memory / 3};
}

void cm_assembler_free(cm_assembler *assembler)
{
    cm_refiner_free(&assembler->refiner);
    cm_buffer_free(&assembler->records);
    cm_buffer_free(&assembler->laid_out);
    cm_grouping_free(&assembler->grouping);
}

static bool needs_refiner(const cm_case_rules *rules)
{
    return rules->records_have_details || rules->sink_wants_details || rules->dedupe ||
           rules->lifecycle != CM_LIFECYCLE_ALL;
}

static bool deliver_plain_cases(cm_assembler *assembler, cm_text records, cm_error *err)
{
    const cm_grouping *grouping = &assembler->grouping;
    const cm_vocabulary *vocabulary = assembler->refiner.rules.vocabulary;
    const size_t count = grouping->record_count;
    if (!cm_buffer_reserve(&assembler->laid_out, (count + count / 2) * sizeof(cm_event), err))
        return false;
    cm_event *restrict events = (void *)assembler->laid_out.bytes;
    for (size_t i = 0; i < count; i++) {
        cm_record record;
        cm_record_read(records.bytes + grouping->offsets[i], &record);
        events[i] = cm_vocabulary_event(vocabulary, &record);
    }
    for (const cm_group *group = grouping->groups; group < grouping->groups + grouping->group_count;
         group++) {
        cm_event *first = events + group->first;
        cm_events_sort(first, group->size, events + count);
        cm_case whole = {cm_id_at(group->id, records), first, NULL, group->size, true, true};
        if (!assembler->sink.take(assembler->sink.context, &whole, err))
            return false;
    }
    return true;
}

static bool deliver_refined_cases(cm_assembler *assembler, cm_text records, cm_error *err)
{
    const cm_grouping *grouping = &assembler->grouping;
    for (const cm_group *group = grouping->groups; group < grouping->groups + grouping->group_count;
         group++) {
        bool fine = cm_refiner_begin(&assembler->refiner, group->size, err);
        for (uint32_t i = group->first; fine && i < group->first + group->size; i++) {
            cm_record record;
            cm_record_read(records.bytes + grouping->offsets[i], &record);
            fine = cm_refiner_add(&assembler->refiner, &record, err);
        }
        if (!fine || !cm_refiner_finish(&assembler->refiner, cm_id_at(group->id, records), err))
            return false;
    }
    return true;
}

bool cm_assemble_records(cm_assembler *assembler, cm_text records, cm_error *err)
{
    return cm_grouping_find(&assembler->grouping, records, err) &&
           (needs_refiner(&assembler->refiner.rules) ? deliver_refined_cases(assembler, records, err)
                                                     : deliver_plain_cases(assembler, records, err));
}

static bool assemble_in_memory(cm_assembler *assembler, const cm_buckets *buckets, uint32_t bucket,
                               cm_error *err)
{
    assembler->records.length = 0;
    return cm_buckets_read(buckets, bucket, 0, SIZE_MAX, &assembler->records, err) &&
           cm_assemble_records(assembler, cm_buffer_text(&assembler->records), err);
}

static bool assemble_large_case(cm_assembler *assembler, const cm_buckets *pieces, cm_text id, cm_error *err)
{
    cm_record_reader reader = {.buckets = pieces};
    cm_refiner_begin(&assembler->refiner, SIZE_MAX, err);
    for (cm_record record; cm_ok(err) && cm_record_reader_next(&reader, &record, err).length;)
        cm_refiner_add(&assembler->refiner, &record, err);
    cm_record_reader_free(&reader);
    return cm_ok(err) && cm_refiner_finish(&assembler->refiner, id, err);
}

/* Piece 0 gets the first case alone. So every split makes progress, and a large case is soon by itself. */
static bool split(cm_record_reader *reader, cm_buckets *pieces, unsigned depth, cm_buffer *first_id,
                  cm_error *err)
{
    uint32_t piece = 0, others = cm_buckets_count(pieces) - 1;
    cm_record record;
    for (cm_text bytes; (bytes = cm_record_reader_next(reader, &record, err)).length;) {
        if (first_id->length == 0 && !cm_buffer_append(first_id, record.id.bytes, record.id.length, err))
            return false;
        if (record.id.length)
            piece = cm_padded_equal(record.id, cm_buffer_text(first_id))
                        ? 0
                        : 1 + cm_hash_share(cm_hash_seeded(record.id, depth + 1), others);
        if (!cm_buckets_append(pieces, piece, bytes, err))
            return false;
    }
    return cm_ok(err);
}

static size_t most_in_memory(const cm_assembler *assembler)
{
    return CM_MIN(assembler->memory / CM_GROUPING_GROWTH, CM_GIB);
}

size_t cm_assembler_most_at_once(const cm_assembler *assembler)
{
    return CM_MIN(most_in_memory(assembler), LARGEST_GROUPED);
}

static bool assemble_in_pieces(cm_assembler *assembler, const cm_buckets *buckets, uint32_t bucket,
                               unsigned depth, cm_error *err)
{
    const size_t most = most_in_memory(assembler);
    uint64_t wanted = cm_buckets_size(buckets, bucket) / CM_MIN(PIECE, most / 2);
    uint32_t count = 2 + (uint32_t)CM_MIN(wanted, MOST_PIECES);
    cm_buckets *pieces =
        cm_buckets_new(count, count, assembler->scratch, assembler->memory / (2 + depth * depth * 2), err);
    cm_record_reader reader = {.buckets = buckets, .bucket = bucket};
    cm_buffer first_id = {0};
    bool fine = pieces && split(&reader, pieces, depth, &first_id, err);
    cm_record_reader_free(&reader);
    for (uint32_t piece = 0; fine && piece < count; piece++)
        fine = cm_buckets_size(pieces, piece) <= most ? assemble_in_memory(assembler, pieces, piece, err)
               : piece == 0 ? assemble_large_case(assembler, pieces, cm_buffer_text(&first_id), err)
                            : assemble_in_pieces(assembler, pieces, piece, depth + 1, err);
    cm_buffer_free(&first_id);
    cm_buckets_free(pieces);
    return fine;
}

bool cm_assemble(cm_assembler *assembler, const cm_buckets *buckets, uint32_t bucket, cm_error *err)
{
    uint64_t size = cm_buckets_size(buckets, bucket);
    if (size > cm_assembler_most_at_once(assembler))
        return assemble_in_pieces(assembler, buckets, bucket, 0, err);
    return size == 0 || assemble_in_memory(assembler, buckets, bucket, err);
}
